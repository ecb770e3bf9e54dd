// Compiled shader for WebGL

Shader "Test/Grass" {
SubShader {
 Pass {
Keywords: INSTANCING_ON
-- Vertex shader for "glcore":
Shader Disassembly:
#ifdef VERTEX
#version 330
void main() {}
#endif
#ifdef FRAGMENT
#version 330
void main() {}
#endif

-- Vertex shader for "gles3":
Set 2D Texture "_Blades" to slot 0

Shader Disassembly:
#ifdef VERTEX
#version 300 es

#define UNITY_SUPPORTS_UNIFORM_LOCATION 1
#if UNITY_SUPPORTS_UNIFORM_LOCATION
#define UNITY_BINDING(x) layout(binding = x, std140)
#else
#define UNITY_BINDING(x) layout(std140)
#endif
UNITY_BINDING(0) uniform Tufts {
	vec4 _Places[16];
};
in highp vec4 in_POSITION0;
out highp vec3 vs_TEXCOORD0;
int u_xlati0;
void main()
{
    u_xlati0 = int(gl_InstanceID << 1);
    gl_Position = in_POSITION0 + _Places[u_xlati0];
    vs_TEXCOORD0 = _Places[(u_xlati0 + 1)].xyz;
    return;
}

#endif
#ifdef FRAGMENT
#version 300 es

precision highp float;
#define UNITY_SUPPORTS_UNIFORM_LOCATION 1
#if UNITY_SUPPORTS_UNIFORM_LOCATION
#define UNITY_LOCATION(x) layout(location = x)
#else
#define UNITY_LOCATION(x)
#endif
uniform 	int _Layers;
UNITY_LOCATION(0) uniform mediump sampler2DArray _Blades;
in highp vec3 vs_TEXCOORD0;
layout(location = 0) out mediump vec4 SV_Target0;
int u_xlati0;
bool u_xlatb1;
void main()
{
    u_xlati0 = 0;
    while(true){
        u_xlatb1 = u_xlati0>=_Layers;
        if(u_xlatb1){break;}
        SV_Target0 = SV_Target0 + texture(_Blades, vs_TEXCOORD0);
        u_xlati0 = u_xlati0 + 1;
    }
    return;
}

#endif

-- Fragment shader for "gles3":
Shader Disassembly:
// All GLSL source is contained within the vertex program

Keywords: <none>
-- Vertex shader for "gles3":
Shader Disassembly:
#ifdef VERTEX
#version 300 es

in highp vec4 in_POSITION0;
void main()
{
    gl_Position = in_POSITION0;
}

#endif
#ifdef FRAGMENT
#version 300 es

layout(location = 1) out mediump vec4 SV_Target1;
void main()
{
    SV_Target1 = gl_FragCoord;
}

#endif
 }
}
}
