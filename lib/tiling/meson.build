core_sources += files('pattern.c')
