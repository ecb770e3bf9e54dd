#version 100
#ifdef GL_EXT_shader_texture_lod
#extension GL_EXT_shader_texture_lod : enable
#endif
#ifndef GL_EXT_shader_texture_lod
#define texture2DLodEXT texture2D
#define texture2DProjLodEXT texture2DProj
#define textureCubeLodEXT textureCube
#endif

precision highp int;
uniform mediump float _Blur;
uniform lowp samplerCube _Sky;
varying mediump vec3 vs_TEXCOORD0;
#define SV_Target0 gl_FragData[0]
lowp vec4 u_xlat10_0;
void main()
{
    u_xlat10_0 = textureCubeLodEXT(_Sky, vs_TEXCOORD0.xyz, _Blur);
    SV_Target0 = u_xlat10_0;
    return;
}
