#version 100
precision mediump float;
precision highp int;
#define UNITY_DYNAMIC_INDEX_ES2 0
uniform int _Mask;
uniform vec4 _Tints[3];
#define SV_Target0 gl_FragData[0]
int u_xlati0;

int op_modi(int a, int b) { return a - a / b * b; }
int op_shl(int a, int b) { return a * int(exp2(float(b))); }
ivec2 op_shl(ivec2 a, ivec2 b) { return ivec2(op_shl(a.x, b.x), op_shl(a.y, b.y)); }
ivec3 op_shl(ivec3 a, ivec3 b) { return ivec3(op_shl(a.xy, b.xy), op_shl(a.z, b.z)); }
ivec4 op_shl(ivec4 a, ivec4 b) { return ivec4(op_shl(a.xy, b.xy), op_shl(a.zw, b.zw)); }
int op_and(int a, int b)
{
    int both = 0;
    for (int bit = 0; bit < 32; bit++) {
        both += op_shl(op_modi(a, 2) * op_modi(b, 2), bit);
        a /= 2;
        b /= 2;
        if (a == 0) { break; }
    }
    return both;
}
vec4 _TintsDynamicIndex(int i)
{
#if UNITY_DYNAMIC_INDEX_ES2
    return _Tints[i];
#else
    if (i <= 0) return _Tints[0];
    else if (i == 1) return _Tints[1];
    return _Tints[2];
#endif
}
void main()
{
    u_xlati0 = op_and(_Mask, 3);
    SV_Target0 = _TintsDynamicIndex(u_xlati0);
    return;
}
