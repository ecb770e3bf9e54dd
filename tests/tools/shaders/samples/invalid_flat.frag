#version 100
flat varying mediump float vs_SV_InstanceID0;
void main()
{
    gl_FragData[0] = vec4(vs_SV_InstanceID0);
}
