// How C's types reach Java. Every address is a long.

%pragma(java) moduleclassmodifiers="final class"
%pragma(java) jniclassclassmodifiers="final class"
%pragma(java) jniclasscode=%{
  static {
    Libraries.load();
  }
%}

%define %java_type(C_TYPE, JNI_TYPE, JAVA_TYPE)
%typemap(jni) C_TYPE JNI_TYPE
%typemap(jtype) C_TYPE JAVA_TYPE
%typemap(jstype) C_TYPE JAVA_TYPE
%typemap(javain) C_TYPE "$javainput"
%typemap(javaout) C_TYPE { return $jnicall; }
%enddef

%define %java_number(C_TYPE, JNI_TYPE, JAVA_TYPE)
%java_type(C_TYPE, #JNI_TYPE, JAVA_TYPE)
%typemap(in) C_TYPE %{ $1 = ($1_ltype)$input; %}
%typemap(out) C_TYPE %{ $result = (JNI_TYPE)$1; %}
%enddef

%java_number(int32_t, jint, "int")
%java_number(uint32_t, jint, "int")
%java_number(int64_t, jlong, "long")
%java_number(size_t, jlong, "long")
%java_number(SWIGTYPE*, jlong, "long")

// Texts are bytes, since JNI's own encoding is not quite UTF-8. The layer above ends each with a zero byte.
%{
static char* copy_text(JNIEnv* jenv, jbyteArray text) {
  const jsize length = (*jenv)->GetArrayLength(jenv, text);
  char* copy = malloc((size_t)length);
  if (copy != NULL) (*jenv)->GetByteArrayRegion(jenv, text, 0, length, (jbyte*)copy);
  return copy;
}

static jbyteArray new_text(JNIEnv* jenv, const char* text) {
  const jsize length = (jsize)strnlen(text, INT32_MAX);
  const jbyteArray copy = (*jenv)->NewByteArray(jenv, length);
  if (copy != NULL) (*jenv)->SetByteArrayRegion(jenv, copy, 0, length, (const jbyte*)text);
  return copy;
}
%}
%java_type(const char*, "jbyteArray", "byte[]")
%typemap(in) const char* %{ $1 = copy_text(jenv, $input); %}
%typemap(freearg) const char* %{ free($1); %}
%typemap(out) const char* %{ $result = new_text(jenv, $1); %}

// A buffer is an array and an offset, or null and an address. The array is pinned, not copied.
// JNI allows no other call meanwhile, so pinning waits for "check", which follows every "in".
%{
static char* pin(JNIEnv* jenv, jobject array) {
  return array == NULL ? NULL : (*jenv)->GetPrimitiveArrayCritical(jenv, array, NULL);
}

static void unpin(JNIEnv* jenv, jobject array, char* start, jint mode) {
  if (start != NULL) (*jenv)->ReleasePrimitiveArrayCritical(jenv, array, start, mode);
}

static void* locate(jobject array, char* start, jlong offset) {
  if (array == NULL) return (void*)offset;
  return start == NULL ? NULL : start + offset;
}
%}
%define %java_pinned(POINTER, RELEASE_MODE)
%typemap(jni) POINTER "jobject $1_name_array, jlong"
%typemap(jtype) POINTER "Object $1_name_array, long"
%typemap(jstype) POINTER "Object $1_name_array, long"
%typemap(javain) POINTER "$1_name_array, $javainput"
%typemap(in) POINTER (char* start, jlong offset) %{ offset = $input; %}
%typemap(check) POINTER %{
  start$argnum = pin(jenv, $1_name_array);
  $1 = locate($1_name_array, start$argnum, offset$argnum);
%}
%typemap(freearg) POINTER %{ unpin(jenv, $1_name_array, start$argnum, RELEASE_MODE); %}
%enddef

%define %java_buffer(ELEMENT)
%java_pinned(ELEMENT*, 0)
%java_pinned(const ELEMENT*, JNI_ABORT)
%enddef

%java_buffer(void)
%java_buffer(float)
%java_buffer(double)
%java_buffer(int32_t)
%java_buffer(int64_t)

// These share a type with buffers, and would inherit their pinning.
%typemap(check) void* stream, int32_t* out, int64_t* out, double* out ""
%typemap(freearg) void* stream ""
%java_number(void* stream, jlong, "long")

// A result lands in an array of one. Results come last, so by their "freearg" nothing is pinned.
%define %java_result(POINTER, NAME, JAVA_TYPE)
%java_type(POINTER, "jarray", "JAVA_TYPE[]")
%typemap(in) POINTER ($*1_ltype value = 0) %{ $1 = &value; %}
%typemap(freearg) POINTER {
  const j ## JAVA_TYPE stored = (j ## JAVA_TYPE)*$1;
  (*jenv)->Set ## NAME ## ArrayRegion(jenv, $input, 0, 1, &stored);
}
%enddef

%java_result(SWIGTYPE**, Long, long)
%java_result(const char**, Long, long)
%java_result(int32_t* out, Int, int)
%java_result(int64_t* out, Long, long)
%java_result(size_t* out_bytes, Long, long)
%java_result(double* out, Double, double)

// The failing call itself throws, so the message is that of its own thread.
%{
static void throw_last_error(JNIEnv* jenv, tw_status status) {
  const jbyteArray message = new_text(jenv, tw_last_error());
  const jclass type = message == NULL ? NULL : (*jenv)->FindClass(jenv, "tilewright/TilewrightException");
  const jmethodID make = type == NULL ? NULL : (*jenv)->GetMethodID(jenv, type, "<init>", "(I[B)V");
  const jobject exception = make == NULL ? NULL : (*jenv)->NewObject(jenv, type, make, status, message);
  if (!(*jenv)->ExceptionCheck(jenv)) (*jenv)->Throw(jenv, exception);
}
%}
%typemap(ret) tw_status %{ if ($1 != TW_OK) throw_last_error(jenv, $1); %}

%typemap(in, numinputs=0) JNIEnv* %{ $1 = jenv; %}
%inline %{
static const char* text_at(int64_t address) { return (const char*)address; }

static int64_t direct_address(JNIEnv* env, jobject buffer) {
  return (int64_t)(*env)->GetDirectBufferAddress(env, buffer);
}

static void copy_bytes(const void* from, void* to, size_t bytes) {
  if (from != NULL && to != NULL) memcpy(to, from, bytes);
}
%}
