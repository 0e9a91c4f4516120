/** PoCL gives any machine a CPU device. */
export const INSTALL_POCL = 'sudo apt-get install pocl-opencl-icd';
