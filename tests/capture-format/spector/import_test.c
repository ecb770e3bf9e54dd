/* The rules for what survives, and the spellings of the versions that the browser tests do not run. */
#include "captures.h"

#include "export/bands.h"

#include <criterion/criterion.h>
#include <glreel/record.h>

#define FILL(data) COMMAND(bindBuffer, "34962," TAG(0)) COMMAND(bufferData, "34962," data ",35044")
#define SAMPLER(texture) "'uniforms':[{'name':'s','type':'SAMPLER_2D','value':0,'texture':{" texture "}}]"
#define DEPTH_TEST "'DepthState':{'DEPTH_TEST':true,'DEPTH_FUNC':'LESS','DEPTH_WRITEMASK':true},"

// clang-format off

Test(spector_import, takes_the_type_of_items_from_the_draw_and_the_size) {
    imported floats = import_commands("",
        FILL("{'1':2,'0':1}")
        DRAW("0,0,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':8"))));
    EXPECT_LACKS(&floats, 0);
    expect_lines(&floats, "ArrayBuffer[0, 0, 128, 63, 0, 0, 0, 64]");

    imported shorts = import_commands("",
        FILL("{'0':-1,'1':258}")
        DRAW("0,0,1", ATTRIBUTE(SHORT, TAG(0))));
    EXPECT_LACKS(&shorts, 0);
    expect_lines(&shorts, "ArrayBuffer[255, 255, 2, 1]");
}

Test(spector_import, does_not_guess_items) {
    imported result = import_commands("",
        FILL("{'0':1,'1':2,'2':3}")
        DRAW("0,0,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':8")))
        FILL("{'0':1065353216,'1':0}")
        DRAW("0,0,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':8")))
        FILL("{'0':0.5,'1':null}")
        DRAW("0,0,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':8")))
        FILL("'Array Length: 60'")
        DRAW("0,0,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':240"))));
    EXPECT_LACKS(&result, REEL_LACK_VERTICES, REEL_LACK_VERTICES, REEL_LACK_VERTICES, REEL_LACK_VERTICES);
    expect_lines(&result, "compileShader\nlinkProgram\nbufferData(ARRAY_BUFFER, missing\ndrawArrays\nstandIn(null");
}

Test(spector_import, replays_a_draw_that_reads_only_what_was_updated) {
    imported result = import_commands("",
        COMMAND(bindBuffer, "34962," TAG(0))
        COMMAND(bufferSubData, "34962,8,{'0':0.5,'1':1}")
        DRAW("0,1,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':800")))
        DRAW("0,1,2", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':800")))
        COMMAND(bufferSubData, "34962,12,{}")
        DRAW("0,1,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':800"))));
    EXPECT_LACKS(&result, 0, REEL_LACK_VERTICES, REEL_LACK_VERTICES);
    expect_lines(&result, "bufferData(ARRAY_BUFFER, 800\nbufferSubData(ARRAY_BUFFER, 8\ndrawArrays\nmissing");
}

Test(spector_import, forgets_indices_that_a_vertex_array_may_have_changed) {
#define INDEXED DRAW_WITH(drawElements, "4,3,5121,0", "", ",'elementArray':{'arrayBuffer':" TAG(1) "}")
    imported result = import_commands("",
        COMMAND(bindBuffer, "34963," TAG(1))
        COMMAND(bufferData, "34963,{'0':0,'1':1,'2':2},35044")
        INDEXED
        COMMAND(bindVertexArrayOES, "{}")
        DRAW_WITH(drawElements, "4,3,5121,0", "", "")
        COMMAND(bufferSubData, "34963,0,{'0':2}")
        INDEXED);
    EXPECT_LACKS(&result, 0, REEL_LACK_INDICES, REEL_LACK_INDICES);
    bytes_free(&result.dump);
}

Test(spector_import, does_not_test_depths_that_a_missing_draw_wrote) {
    imported result = import_commands("",
        DRAW_WITH(drawArrays, "4,0,3", DEPTH_TEST, "")
        DRAW("4,0,3", ATTRIBUTE(FLOAT, TAG(0)))
        DRAW_WITH(drawArrays, "4,0,3", DEPTH_TEST, "")
        COMMAND(clear, "256")
        DRAW_WITH(drawArrays, "4,0,3", DEPTH_TEST, ""));
    EXPECT_LACKS(&result, 0, REEL_LACK_VERTICES, REEL_LACK_TARGET, 0);
    bytes_free(&result.dump);
}

Test(spector_import, clears_a_framebuffer_once_a_draw_has_described_it) {
#define TARGET ",'frameBuffer':{'frameBuffer':" TAG(0) ",'colorAttachments':[{'texture':" \
    TAG_WITH(0, "'width':8,'height':4,'internalFormat':6408,'type':5121") "}]}"
    imported result = import_commands("",
        COMMAND(bindFramebuffer, "36160," TAG(0))
        COMMAND(clearColor, "1,0,0,1")
        COMMAND(clear, "16384")
        COMMAND(clearColor, "0,1,0,1")
        DRAW_WITH(drawArrays, "4,0,3", "", TARGET)
        DRAW_WITH(drawArrays, "4,0,3", DEPTH_TEST, TARGET));
    EXPECT_LACKS(&result, 0, REEL_LACK_TARGET);
    expect_lines(&result, "texImage2D(TEXTURE_2D, 0, RGBA, 8, 4\nframebufferTexture2D\nclearColor(1, 0, 0, 1)\n"
                          "clear(COLOR_BUFFER_BIT)\nclearColor(0, 1, 0, 1)\ndrawArrays");
}

Test(spector_import, reads_the_state_as_each_version_spells_it) {
    imported result = import_commands(
        "'initState':{'StencilState':{'STENCIL_WRITEMASK':'00000000000000000000000011110000'}},",
        COMMAND(blendFunc, "1,1")
        DRAW_WITH(drawArrays, "4,0,3",
            "'StencilState':{'STENCIL_WRITEMASK':'15 (0b1111)','STENCIL_FAIL':'0',"
                "'STENCIL_PASS_DEPTH_FAIL':'KEEP','STENCIL_PASS_DEPTH_PASS':'INCR'},"
            "'BlendState':{'BLEND_SRC_RGB':'ONE','BLEND_DST_RGB':'ONE','BLEND_EQUATION_RGB':'MAX',"
                "'BLEND_EQUATION_ALPHA':'FUNC_ADD'},", ""));
    cr_expect_null(strstr(bytes_text(&result.dump), "blendFuncSeparate"));
    expect_lines(&result, "stencilMaskSeparate(FRONT, 240)\nblendFunc(ONE, ONE)\nblendEquationSeparate(MAX_EXT, FUNC_ADD)\n"
                          "stencilOpSeparate(FRONT, ZERO, KEEP, INCR)\nstencilMaskSeparate(FRONT, 15)");
}

Test(spector_import, takes_the_stage_and_source_from_wherever_they_are) {
    imported result = import_commands("",
        "{'name':'createShader','commandArguments':[35632],'result':" TAG(4) "},"
        "{'name':'shaderSource','commandArguments':[" TAG(4) ",'Array Length: 99'],"
            "'text':'shaderSource: WebGLShader - ID: 4, a, b'},"
        "{'name':'drawArrays','commandArguments':[4,0,3],'DrawCall':{'shaders':["
            "{'SHADER_TYPE':'FRAGMENT_SHADER','source':'f'},{'SHADER_TYPE':'VERTEX_SHADER','source':'v'}]}},"
        "{'name':'drawArrays','commandArguments':[4,0,3],'DrawCall':{'shaders':[]}},"
        COMMAND(drawArraysInstancedANGLE, "4,0,3,2"));
    EXPECT_LACKS(&result, 0, REEL_LACK_SHADERS, REEL_LACK_SNAPSHOT);
    expect_lines(&result, "createShader(FRAGMENT_SHADER)\n\"a, b\"\ncreateShader(FRAGMENT_SHADER)\n\"f\"\n"
                          "createShader(VERTEX_SHADER)\n\"v\"");
}

Test(spector_import, takes_an_infinite_uniform_from_the_text_or_marks_it) {
#define FAR(program) "'programStatus':{'program':" TAG(program) "},'uniforms':[" \
    "{'name':'unused','type':'FLOAT'},{'name':'far','type':'FLOAT_VEC2','value':[2,null]}]"
    imported result = import_commands("",
        "{'name':'getUniformLocation','commandArguments':[" TAG(0) ",'far'],'result':" TAG(7) "},"
        "{'name':'uniform2f','commandArguments':[" TAG(7) ",2,null],'text':'uniform2f: L, 2, -Infinity'},"
        DRAW("4,0,3", FAR(0))
        DRAW("4,0,3", FAR(1)));
    EXPECT_LACKS(&result, 0, REEL_LACK_VALUES);
    expect_lines(&result, "[2, -Infinity])\ndrawArrays\nmissing)\ndrawArrays");
}

Test(spector_import, lays_out_the_later_columns_of_a_matrix) {
    imported result = import_commands("",
        DRAW("4,0,3", "'attributes':[{'name':'m','type':'FLOAT_MAT2','location':1,'enabled':true,'arraySize':2,"
            "'stride':16,'offsetPointer':4,'divisor':1,'bufferBinding':" TAG(0) "}]")
        DRAW("4,0,3", "'attributes':[{'name':'m','type':'FLOAT_MAT2','location':1,'vertexAttrib':[1,0,0,1]}]"));
    EXPECT_LACKS(&result, REEL_LACK_VERTICES, REEL_LACK_VALUES);
    expect_lines(&result, "vertexAttribPointer(1, 2, FLOAT, false, 16, 4)\n"
                          "vertexAttribPointer(2, 2, FLOAT, false, 16, 12)\nvertexAttribDivisorANGLE(2, 1)");
}

// clang-format on

/* A draw that samples a texture of 2x2, whose picture is that with this size, smoothness and alpha. */
static uint32_t lacks_with_picture(int side, bool smooth, uint8_t alpha, const char *more) {
    uint8_t texels[] = {9, 0, 0, 255, 0, 99, 0, 255, 0, 0, 199, 255, 7, 7, 7, alpha};
    band_cache cache = {0};
    bytes url = {0};
    cr_assert_eq(band_cache_encode(&cache, &(picture){2, 2, texels}, (spector_size){side, side},
                                   smooth ? SPECTOR_BILINEAR : SPECTOR_NEAREST, &url, NULL),
                 REEL_OK);
    bytes commands = {0};
    bytes_printf(&commands,
                 DRAW("4,0,3", SAMPLER("%s'magFilter':'LINEAR','minFilter':'LINEAR','width':2,'height':2,"
                                       "'visual':{'TEXTURE_2D':'%s'}")),
                 more, bytes_text(&url));
    imported result = import_commands("", bytes_text(&commands));
    uint32_t lacks = result.lacks[0];
    expect_lines(&result, "texImage2D(TEXTURE_2D, 0, RGBA, RGBA, UNSIGNED_BYTE, image\ndrawArrays");
    bytes_free(&commands);
    bytes_free(&url);
    band_cache_free(&cache);
    return lacks;
}

Test(spector_import, tells_exact_textures_from_pictures_of_them) {
    cr_expect_eq(lacks_with_picture(2, true, 255, ""), 0);
    cr_expect_eq(lacks_with_picture(256, false, 255, ""), 0);
    cr_expect_eq(lacks_with_picture(256, true, 255, ""), REEL_LACK_EXACT_TEXTURES);
    cr_expect_eq(lacks_with_picture(1, true, 255, ""), REEL_LACK_EXACT_TEXTURES);
    cr_expect_eq(lacks_with_picture(2, true, 10, ""), REEL_LACK_EXACT_TEXTURES);
    cr_expect_eq(lacks_with_picture(2, true, 255, "'textureType':'FLOAT',"), REEL_LACK_EXACT_TEXTURES);
    cr_expect_eq(lacks_with_picture(2, true, 255, "'minFilter':'LINEAR_MIPMAP_LINEAR',"),
                 REEL_LACK_EXACT_TEXTURES);
    cr_expect_eq(lacks_with_picture(256, true, 10,
                                    "'visualPixels':{'TEXTURE_2D':{'width':2,'height':2,"
                                    "'data':'yGQygMhkMv/IZDIAyGQyCg=='}},"),
                 0);
}

Test(spector_import, marks_a_texture_without_a_picture_as_missing) {
    imported result = import_commands("", DRAW("4,0,3", SAMPLER("'magFilter':'NEAREST','width':2,'height':2"))
                                              DRAW("4,0,3", SAMPLER("'magFilter':null")));
    EXPECT_LACKS(&result, REEL_LACK_TEXTURES, 0);
    expect_lines(
        &result,
        "UNSIGNED_BYTE, missing)\nTEXTURE_MAG_FILTER, NEAREST\ndrawArrays\nbindTexture(TEXTURE_2D, null)");
}

Test(spector_import, names_the_command_whose_picture_is_damaged) {
    imported result = import_commands(
        "", COMMAND(flush, "")
                DRAW("4,0,3", SAMPLER("'magFilter':'LINEAR','visual':{'TEXTURE_2D':"
                                      "'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAYAAA'}")));
    cr_expect_eq(result.error.status, REEL_ERROR_FORMAT);
    cr_expect(strstr(result.error.message, "command 1: not a readable PNG"), "%s", result.error.message);
    bytes_free(&result.dump);
}
