/* libclc's tgamma is exp(lgamma), which loses most of its accuracy. */
#include "builtins.h"
#include "real.h"

#define REAL float
#define GAMMA_END 45.f
#include "gamma.h"
#undef REAL
#undef GAMMA_END

#define REAL double
#define GAMMA_END 200.
#include "gamma.h"
