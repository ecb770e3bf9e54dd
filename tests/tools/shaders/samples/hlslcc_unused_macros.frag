#version 100
#ifdef GL_EXT_shader_texture_lod
#extension GL_EXT_shader_texture_lod : enable
#else
#define texture2DLodEXT texture2D
#endif
#ifdef GL_EXT_draw_buffers
#extension GL_EXT_draw_buffers : enable
#endif
#define gl_FragDepth gl_FragDepthEXT
#define SV_Target0 gl_FragData[0]
#define SV_Target1 gl_FragData[1]

precision highp int;
uniform int _Mode;
uniform lowp sampler2D _MainTex;
varying mediump vec2 vs_TEXCOORD0;
int u_xlati0;
mediump float trunc(mediump float x) { return x < 0.0 ? ceil(x) : floor(x); }
mediump float roundEven(mediump float x) { return floor(x + 0.5) - float(mod(x, 2.0) == 0.5); }
void main()
{
    u_xlati0 = _Mode + 1;
    SV_Target0 = texture2D(_MainTex, vs_TEXCOORD0.xy) * roundEven(float(u_xlati0));
    return;
}
