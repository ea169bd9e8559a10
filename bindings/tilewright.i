// The one SWIG interface. scripts/generate-bindings makes the low layers of Go and Java from it with SWIG's own
// targets, and Rust's from SWIG's XML.
%module Native

%{
#include <stdlib.h>
#include <string.h>

#include <tilewright/tilewright.h>
%}

#if defined(SWIGGO) || defined(SWIGJAVA)
// The layers above have typed enumerations, made from the XML.
%rename("$ignore", %$isenum) "";
%rename("$ignore", %$isenumitem) "";
%rename("$ignore", %$isconstant) "";
#endif

#if defined(SWIGGO)
%include "go/typemaps.i"
#elif defined(SWIGJAVA)
%include "java/typemaps.i"
#endif

%include "tilewright/tilewright.h"
