#version 100
#ifdef GL_EXT_shader_texture_lod
#extension GL_EXT_shader_texture_lod : enable
#endif
lowp vec4 impl_low_textureCubeLodEXT(lowp samplerCube cube, mediump vec3 direction, mediump float level)
{
#if defined(GL_EXT_shader_texture_lod)
  return textureCubeLodEXT(cube, direction, level);
#else
  return textureCube(cube, direction, level);
#endif
}

uniform lowp samplerCube _Sky;
varying mediump vec4 xlv_TEXCOORD0;
void main ()
{
  lowp vec4 tmpvar_1;
  tmpvar_1 = impl_low_textureCubeLodEXT (_Sky, xlv_TEXCOORD0.xyz, xlv_TEXCOORD0.w);
  gl_FragData[0] = tmpvar_1;
}
