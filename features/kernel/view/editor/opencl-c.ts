// Highlighting for OpenCL C. A C++ grammar would stumble over its qualifiers and vector literals, so this goes by words.
import { highlighting, LIKE_C } from '~/renderer/parts/highlighting';

const WORDS = {
  keyword: `
    (__)?(kernel|global|local|constant|private|generic|read_only|write_only|read_write) __attribute__
    break case const continue default do else enum extern for goto if inline pipe restrict return sizeof static
    struct switch typedef union volatile while`,
  typeName: `
    (u?(char|short|int|long)|half|float|double)(2|3|4|8|16)? void bool signed unsigned
    (size|ptrdiff|u?intptr|sampler|event|queue|ndrange|clk_event|image[123]d\\w*)_t`,
  atom: 'true false NULL CLK_\\w+',
};

export const openclC = highlighting({ ...LIKE_C, words: WORDS });
