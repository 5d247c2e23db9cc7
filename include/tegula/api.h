/* Linkage of the public headers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TG_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define TG_BEGIN_DECLS extern "C" {
#define TG_END_DECLS }
#else
#define TG_BEGIN_DECLS
#define TG_END_DECLS
#endif
