#version 100
uniform int _Corner;
attribute vec4 _glesVertex;
void main ()
{
  highp vec4 tmpvar_1[2];
  tmpvar_1[0] = _glesVertex;
  tmpvar_1[1] = -_glesVertex;
  gl_Position = tmpvar_1[_Corner];
}
