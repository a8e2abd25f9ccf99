# The body of a wrapper for $tool, which keeps what it has seen in files that begin with $memo.
# The no-op row's kernels differ only in their file names, so one run serves each architecture.
# Any other call, such as a probe, goes straight to the tool.
output= depfile= previous=
for word; do
  [ "$word" = -Xclang ] && continue
  case $previous in
    -o) output=$word ;;
    -MF | -dependency-file) depfile=$word ;;
  esac
  case $word in
    -Wp,-dependency-file,*) depfile=${word#-Wp,*,} depfile=${depfile%%,*} ;;
    --dependency-file=*) depfile=${word#*=} ;;
  esac
  previous=$word
done
case $output in
  *gfx*kernel_[0-9]* | *kernel_[0-9]*gfx*) ;;
  *) exec "$tool" "$@" ;;
esac

arch=${output##*gfx} number=${output##*kernel_}
rename="s/kernel_[0-9]\{5\}/kernel_${number%%[!0-9]*}/g"
memo=$memo.gfx${arch%%[!0-9a-z]*}.${output##*.}
if [ -e "$memo" ]; then
  [ -z "$depfile" ] || sed "$rename" "$memo.d" >"$depfile" || exit
  exec cp "$memo" "$output"
fi
"$tool" "$@" || exit
[ -z "$depfile" ] || { cp "$depfile" "$memo.$$" && mv "$memo.$$" "$memo.d"; } || exit
cp "$output" "$memo.$$" && mv "$memo.$$" "$memo"
