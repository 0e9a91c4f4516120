/*! Inter: Copyright 2016 The Inter Project Authors. SIL Open Font License 1.1, https://openfontlicense.org */
import inter from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2' with { type: 'bytes' };

// Many boards have only DejaVu, which is too wide for these tables.
// Inter's contextual forms would draw the x in a kernel named blur3x3 as a multiplication sign.
document.fonts.add(new FontFace('Inter', inter, { weight: '100 900', featureSettings: '"calt" 0' }));
