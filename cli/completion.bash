# Completion for gfsim. The command itself works out the candidates.
# shellcheck shell=bash
_gfsim() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [[ $candidate == '<files>' ]]; then
      compopt -o filenames 2> /dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${2#=}")
    else
      [[ $candidate == *= ]] && compopt -o nospace 2> /dev/null
      COMPREPLY+=("$candidate")
    fi
  done < <("${1/#\~\//$HOME/}" completion --line "${COMP_LINE:0:COMP_POINT}" 2> /dev/null)
}
complete -F _gfsim gfsim
