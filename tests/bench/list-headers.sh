# The body of a wrapper for the compiler $tool. For a source of the check's row it only writes a
# depfile: the files in the source's last line, and the toolchain's headers in $toolchain_headers.
# The first source also notes when it was compiled. Any other call, such as a probe, goes straight
# to the tool.
source= output= depfile= previous=
for word; do
  case $word in
    -Xclang) continue ;;
    */kernel_[0-9]*.hip) source=$word ;;
  esac
  case $previous in
    -o) output=$word ;;
    -dependency-file) depfile=$word ;;
  esac
  previous=$word
done
[ -n "$source" ] || exec "$tool" "$@"
case $source in *kernel_00000.hip) date +%s.%N >compile-started ;; esac
while read -r line; do last=$line; done <"$source"
echo "output: $source ${last#//} $toolchain_headers" >"$depfile"
echo >"$output"
