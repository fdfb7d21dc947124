#compdef gfsim
# Completion for gfsim. The command itself works out the candidates.
_gfsim() {
  local -a candidates
  candidates=(${(f)"$(${~words[1]} completion --line "${words[1,CURRENT-1]} $PREFIX" 2> /dev/null)"})
  compset -P '*='
  (( ${candidates[(Ie)<files>]} )) && _files
  compadd -S '' -- ${(M)candidates:#*=}
  compadd -- ${${candidates:#*=}:#\<files\>}
}
if [[ $funcstack[1] == _gfsim ]]; then _gfsim "$@"; else compdef _gfsim gfsim; fi
