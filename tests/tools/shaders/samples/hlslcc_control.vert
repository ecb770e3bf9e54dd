#version 100
uniform vec4 hlslcc_mtx4x4unity_MatrixVP[4];
uniform int _Steps;
uniform int _Mode;
attribute highp vec4 in_POSITION0;
vec4 u_xlat0;
bool u_xlatb1;
int u_xlati2;
void main()
{
    u_xlat0 = in_POSITION0;
    u_xlati2 = 0;
    for (int u_xlati_while_true_0 = 0; u_xlati_while_true_0 < 0x7FFFFFFF; u_xlati_while_true_0++) {
        u_xlatb1 = u_xlati2 >= _Steps;
        if (u_xlatb1) { break; }
        u_xlat0 = u_xlat0 * 0.5;
        u_xlati2 = u_xlati2 + 1;
    }
    if (_Mode == 0) { u_xlat0.x = 0.0; }
    else if (_Mode == 1) { u_xlat0.y = 0.0; }
    gl_Position = hlslcc_mtx4x4unity_MatrixVP[0] * u_xlat0.xxxx + hlslcc_mtx4x4unity_MatrixVP[3];
    return;
}
