#version 100
#ifdef GL_EXT_draw_buffers
#extension GL_EXT_draw_buffers : enable
#endif
#ifdef GL_EXT_frag_depth
#extension GL_EXT_frag_depth : enable
#endif
#define gl_FragDepth gl_FragDepthEXT
#define SV_Target0 gl_FragData[0]
#define SV_Target3 gl_FragData[3]

precision highp float;
precision highp int;
uniform vec4 _Params;
uniform lowp sampler2D _MainTex;
varying vec4 vs_TEXCOORD0;
vec4 u_xlat0;
bool u_xlatb0;
void main()
{
    vec4 hlslcc_FragCoord = vec4(gl_FragCoord.xyz, 1.0 / gl_FragCoord.w);
    u_xlat0.x = _Params.x * 2.0;
    u_xlat0.yz = vs_TEXCOORD0.xy + _Params.zw;
    u_xlatb0 = u_xlat0.y < 0.0;
    if (((int(u_xlatb0) * -1)) != 0) { discard; }
    u_xlatb0 = 0.5 < u_xlat0.x;
    if (u_xlatb0) {
        u_xlat0 = texture2D(_MainTex, u_xlat0.yz);
    }
    u_xlatb0 = 0.5 < u_xlat0.x;
    SV_Target0 = u_xlatb0 ? u_xlat0 : _Params;
    SV_Target3 = u_xlat0.wzyx;
    gl_FragDepth = hlslcc_FragCoord.z;
    return;
}
