// The libraries that users know by name, and how to tell their code wherever it was built, installed or linked.

export interface KnownLibrary {
  name: string;
  /** This matches the file name of a program or a shared library. */
  module?: RegExp;
  /** These two tell code that is linked statically, or comes from a header. */
  function?: RegExp;
  file?: RegExp;
  /** The folder of its Python package. */
  package?: string;
}

export const KNOWN_LIBRARIES: readonly KnownLibrary[] = [
  {
    name: 'OpenCV',
    module: /^libopencv_|^cv2\..*so$/,
    function: /^cv::|^pyopencv_/,
    file: /\/opencv2\/|\/opencv[^/]*\/modules\/\w+\/src\//i,
    package: 'cv2',
  },
  {
    name: 'PyOpenCL',
    module: /^_cl\.(?:cpython|abi3)/,
    file: /\/pyopencl\/pyopencl\/|^<pyopencl /,
    package: 'pyopencl',
  },
  {
    name: 'CLBlast',
    module: /^libclblast\./,
    function: /^clblast::|^CLBlast[A-Z]/,
    file: /\/clblast(?:-[\d.]+|-src|-master)?\/src\//i,
    package: 'pyclblast',
  },
  {
    name: 'ffmpeg',
    module: /^lib(?:av(?:codec|device|filter|format|util)|swscale)[.-]|^ff(?:mpeg|play|probe)(?:_g)?$/,
    function: /^(?:av_(?:buffers(?:ink|rc)|hw(?:device|frame))|avfilter|ff_(?:filter|opencl))_/,
    file: /(?:^|\/)libav(?:codec|filter|util)\//,
  },
  { name: 'Arm Compute Library', module: /^libarm_compute/, function: /^arm_compute::/ },
  { name: 'Arm NN', module: /^libarmnn/, function: /^armnn::/ },
  { name: 'TensorFlow Lite', module: /^libtensorflow-?lite/, function: /^tflite::|^TfLite[A-Z]/ },
  { name: 'MNN', module: /^libMNN/, function: /^MNN::/, package: 'MNN' },
  { name: 'TVM', module: /^libtvm/, function: /^tvm::/, package: 'tvm' },
  { name: 'ggml', module: /^libggml/, function: /^ggml_/ },
  { name: 'ArrayFire', module: /^libaf(?:opencl)?\./, function: /^(?:af|arrayfire)::/, package: 'arrayfire' },
  { name: 'Boost.Compute', function: /^boost::compute::/, file: /\/boost\/compute\// },
  { name: 'ViennaCL', module: /^libviennacl/, function: /^viennacl::/ },
  { name: 'clFFT', module: /^libclFFT\./, function: /^clfft[A-Z]/ },
  { name: 'GEGL', module: /^libgegl-/ },
  { name: 'darktable', module: /^libdarktable\.|^darktable(?:-cli)?$/ },
];
