/* What a stock capture of WebGL 2 can be trusted with. The browser tests cover the companion. */
#include "captures.h"

#include <criterion/criterion.h>
#include <glreel/record.h>

#define WEBGL2 "'context':{'version':2},"
#define CREATE(kind, id) "{'name':'create" #kind "','commandArguments':[],'result':" TAG(id) "},"
#define READS(type, texture)                                                                                 \
    DRAW("4,0,3", "'uniforms':[{'name':'s','type':'" #type                                                   \
                  "','value':0,'texture':{'magFilter':'NEAREST'," texture "}}]")

// clang-format off

Test(spector_import_webgl2, makes_a_block_from_the_members_that_spector_reads_whole) {
#define BLOCK(member) DRAW("4,0,3", "'uniformBlocks':[{'name':'B','bindingPoint':5,'size':32,'buffer':" TAG(0) "}]," \
    "'uniforms':[{'name':'m','blockIndice':0,'offset':4," member "}]")
    imported result = import_commands(WEBGL2,
        BLOCK("'type':'UNSIGNED_INT_VEC2','value':[4294967295,2]")
        BLOCK("'type':'FLOAT','size':2,'arrayStride':16,'value':[1,0]")
        BLOCK("'type':'FLOAT_MAT2','matrixStride':16,'value':[1,0,0,0]")
        BLOCK("'type':'BOOL','value':[0]")
        BLOCK("'type':'FLOAT','value':[null]")
        BLOCK("'type':'FLOAT_MAT4','matrixStride':16,'value':[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]")
        BLOCK("'type':'FLOAT'"));
    EXPECT_LACKS(&result, 0, REEL_LACK_VALUES, REEL_LACK_VALUES, REEL_LACK_VALUES, REEL_LACK_VALUES, REEL_LACK_VALUES,
                 REEL_LACK_VALUES);
    expect_lines(&result, "getUniformBlockIndex\nArrayBuffer[0, 0, 0, 0, 255, 255, 255, 255, 2, 0\n"
                          "bindBufferBase(UNIFORM_BUFFER, 0\ndrawArrays");
}

Test(spector_import_webgl2, knows_each_level_and_layer_apart) {
#define LAYER(level, layer, pixels) COMMAND(texSubImage3D, "35866," #level ",0,0," #layer ",1,1,1,6403,5121," pixels)
#define FIRST_LEVEL READS(SAMPLER_2D_ARRAY, "'minFilter':'NEAREST'")
#define ALL_LEVELS READS(SAMPLER_2D_ARRAY, "'minFilter':'NEAREST_MIPMAP_NEAREST'")
    imported result = import_commands(WEBGL2,
        CREATE(Texture, 0)
        COMMAND(activeTexture, "33984")
        COMMAND(bindTexture, "35866," TAG(0))
        COMMAND(texStorage3D, "35866,2,33321,2,2,100")
        LAYER(1, 3, "'Array Length: 99'")
        FIRST_LEVEL ALL_LEVELS
        LAYER(1, 2, "{'0':7}")
        ALL_LEVELS
        LAYER(1, 3, "{'0':7}")
        ALL_LEVELS
        LAYER(1, 80, "{'0':7,'1':8},1")
        LAYER(1, 81, "{'0':7}")
        ALL_LEVELS
        COMMAND(generateMipmap, "35866")
        ALL_LEVELS
        LAYER(0, 0, "16")
        FIRST_LEVEL);
    EXPECT_LACKS(&result, 0, REEL_LACK_TEXTURES, REEL_LACK_TEXTURES, 0, REEL_LACK_TEXTURES, 0, REEL_LACK_TEXTURES);
    expect_lines(&result, "texStorage3D(TEXTURE_2D_ARRAY, 2, R8, 2, 2, 100)\ngenerateMipmap");
}

Test(spector_import_webgl2, takes_the_filter_from_the_sampler_object) {
    imported result = import_commands(WEBGL2,
        READS(SAMPLER_2D_SHADOW, "'sampler':" TAG(0) ",'samplerCompareMode':'COMPARE_REF_TO_TEXTURE','samplerMinLod':-2.5")
        READS(SAMPLER_2D, "'compareMode':'NONE'"));
    expect_lines(&result, "createSampler\nTEXTURE_COMPARE_MODE, COMPARE_REF_TO_TEXTURE)\nTEXTURE_MIN_LOD, -2.5)\n"
                          "bindSampler(0, sampler#\ndrawArrays\nbindSampler(0, null)\ndrawArrays");
}

Test(spector_import_webgl2, gives_later_draws_what_transform_feedback_wrote) {
#define OUTPUT TAG_WITH(1, "'length':64")
#define WRITE(more) DRAW("0,0,2", more "'transformFeedbacks':[{'name':'o','type':'FLOAT_VEC2','buffer':" OUTPUT "}]")
#define SHOW DRAW("0,0,4", ATTRIBUTE(FLOAT, OUTPUT))
    imported result = import_commands(WEBGL2,
        WRITE("")
        COMMAND(bindBuffer, "35982," TAG(1))
        COMMAND(bufferData, "35982,64,35050")
        COMMAND(beginTransformFeedback, "0")
        WRITE("") WRITE("")
        COMMAND(endTransformFeedback, "")
        SHOW
        COMMAND(beginTransformFeedback, "0")
        WRITE(ATTRIBUTE(FLOAT, TAG(0)) ",")
        COMMAND(endTransformFeedback, "")
        SHOW);
    EXPECT_LACKS(&result, REEL_LACK_TARGET, 0, 0, 0, REEL_LACK_VERTICES, REEL_LACK_VERTICES);
    expect_lines(&result, "[\"o\"], INTERLEAVED_ATTRIBS)\nlinkProgram\nbindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0\n"
                          "beginTransformFeedback(POINTS)\ndrawArrays\nendTransformFeedback\n, 16, 48)\nbeginTransformFeedback");
}

Test(spector_import_webgl2, forgets_a_buffer_that_is_written_from_elsewhere) {
#define FILLED COMMAND(bindBuffer, "34962," TAG(0)) COMMAND(bufferData, "34962,{'0':0.5,'1':1},35044")
#define POINT DRAW("0,0,1", ATTRIBUTE(FLOAT, TAG_WITH(0, "'length':8")))
    imported result = import_commands(WEBGL2,
        FILLED COMMAND(bindBuffer, "35345," TAG(1)) COMMAND(bufferData, "35345,{'0':3},35044") POINT
        COMMAND(copyBufferSubData, "35345,34962,0,0,4") POINT
        FILLED COMMAND(bindBuffer, "35051," TAG(0)) COMMAND(readPixels, "0,0,1,1,6408,5121,0") POINT
        COMMAND(bufferData, "34962,{'0':9.5,'1':0.5,'2':1},35044,1") POINT);
    EXPECT_LACKS(&result, 0, REEL_LACK_VERTICES, REEL_LACK_VERTICES, REEL_LACK_VERTICES);
    bytes_free(&result.dump);
}

Test(spector_import_webgl2, forgets_what_a_blit_to_an_unknown_framebuffer_may_have_changed) {
#define OLDER TAG_WITH(0, "'width':8,'height':4,'internalFormat':32856")
#define SAMPLE READS(SAMPLER_2D, "'minFilter':'NEAREST'")
    imported result = import_commands(WEBGL2,
        COMMAND(bindFramebuffer, "36160," TAG(0))
        COMMAND(clearBufferfv, "6144,0,[9,1,0,0,1],1")
        DRAW("4,0,3", "'frameBuffer':{'frameBuffer':" TAG(0) ",'colorAttachments':[{'texture':" OLDER "}]}")
        COMMAND(bindFramebuffer, "36160,null")
        COMMAND(activeTexture, "33984")
        COMMAND(bindTexture, "3553," OLDER)
        SAMPLE
        COMMAND(bindFramebuffer, "36009," TAG(1))
        COMMAND(blitFramebuffer, "0,0,8,4,0,0,8,4,16384,9728")
        COMMAND(bindFramebuffer, "36160,null")
        SAMPLE);
    EXPECT_LACKS(&result, 0, 0, REEL_LACK_TEXTURES);
    expect_lines(&result, "texImage2D(TEXTURE_2D, 0, RGBA8, 8, 4, 0, RGBA, UNSIGNED_BYTE, null)\n"
                          "clearBufferfv(COLOR, 0, [1, 0, 0, 1])\ndrawArrays\nnot replayed: blitFramebuffer");
}

Test(spector_import_webgl2, does_not_pass_over_a_lost_write_to_the_canvas) {
    imported blit = import_commands(WEBGL2,
        COMMAND(bindFramebuffer, "36008," TAG(0))
        COMMAND(blitFramebuffer, "0,0,8,4,0,0,8,4,16384,9728"));
    expect_lines(&blit, "standIn(null, 16)\npresent");
    imported clear = import_commands(WEBGL2, COMMAND(clearBufferfv, "6144,0,'Array Length: 999',40"));
    expect_lines(&clear, "clearBufferfv(COLOR, 0, missing)\nstandIn(null, 16)\npresent");
}

Test(spector_import_webgl2, leaves_its_calls_out_of_webgl_1) {
    imported result = import_commands("", COMMAND(texStorage2D, "3553,1,32856,2,2"));
    expect_lines(&result, "not replayed: texStorage2D");
}

// clang-format on
