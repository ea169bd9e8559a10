// How C's types reach Go.

%insert(cgo_comment_typedefs) %{
#cgo pkg-config: tilewright
%}

%define %go_type(C_TYPE, GO_TYPE)
%typemap(gotype) C_TYPE GO_TYPE
%typemap(in) C_TYPE %{ $1 = ($1_ltype)$input; %}
%typemap(out) C_TYPE %{ $result = $1; %}
%enddef

%go_type(int32_t, "int32")
%go_type(tw_status status, "int32")
%go_type(uint32_t, "uint32")
%go_type(int64_t, "int64")
%go_type(size_t, "int64")

// Handles and streams are numbers, since Go's collector rejects a pointer such as CUDA's stream 1.
%go_type(SWIGTYPE*, "uintptr")
%go_type(void* stream, "uintptr")
%go_type(const void* address, "*byte")

// Results.
%go_type(SWIGTYPE**, "*uintptr")
%go_type(void**, "**byte")
%go_type(const void**, "**byte")
%go_type(const char**, "**byte")
%go_type(int32_t* out, "*int32")
%go_type(int64_t* out, "*int64")
%go_type(size_t* out_bytes, "*int64")
%go_type(double* out, "*float64")

// A buffer travels, uncopied, in the header of a string, which cgo sees as char*. SWIG would pass a slice or a pointer
// as void*, for which cgo searches the whole allocation, and panics if the numbers are a field beside a pointer.
%define %go_buffer(ELEMENT)
%typemap(gotype) ELEMENT*, const ELEMENT* "string"
%typemap(in) ELEMENT*, const ELEMENT* %{ $1 = ($1_ltype)$input.p; %}
%enddef

%go_buffer(void)
%go_buffer(float)
%go_buffer(double)
%go_buffer(int32_t)
%go_buffer(int64_t)

// The layer above ends each text with a zero byte, so it needs no second copy.
%typemap(in) const char* %{ $1 = $input.p; %}
%typemap(freearg) const char* ""

// A goroutine may change threads between two calls, so the failing call itself fetches the message. It returns "",
// or the status in one byte and then the message.
%{
static _gostring_ report(tw_status status) {
  _gostring_ text = {NULL, 0};
  if (status == TW_OK) return text;
  const char* message = tw_last_error();
  const size_t length = strlen(message);
  text.p = malloc(length + 1);
  text.n = (intgo)length + 1;
  if (text.p == NULL) return text;
  text.p[0] = (char)status;
  memcpy(text.p + 1, message, length);
  return text;
}
%}
%typemap(gotype) tw_status "string"
%typemap(out) tw_status %{ $result = report($1); %}
%typemap(goout, fragment="CopyString") tw_status %{
	if $input != "" {
		$result = takeReport($input)
	}
%}
%insert(go_wrapper) %{
func takeReport(report string) string {
	if (*swig_gostring)(unsafe.Pointer(&report)).p == 0 {
		return string(rune(C.TW_ERR_OUT_OF_MEMORY)) + "out of memory"
	}
	return swigCopyString(report)
}
%}
%insert(cgo_comment_typedefs) %{
#include <tilewright/base.h>
%}

%inline %{
static const char* text_at(const void* address) { return address; }
%}
