/** A command of clgauge's, one of its options, or a variable that steers it or the loader. */
export const TERMINAL_WORDS =
  /\bclgauge (--|(advise|board|compare|devices|doctor|governor|kernel|record|recover|replay|report|run|trace)("|$| (--|[A-Z]{4}|restore|transfer)))|(^|[\s"]|(?<!var)\()--[a-z]{3}|\b(CLGAUGE|RUSTICL|OCL_ICD)_[A-Z]|\b(LD_LIBRARY_PATH|LD_PRELOAD|TMPDIR)\b|\bterminal\b/;
