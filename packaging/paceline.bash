# shellcheck shell=bash
# Completes paceline's commands, options, benchmarks and saved names, by asking paceline.

_paceline_words() {
  local command=$1 previous=$2 current=$3
  if [[ $current == -* ]]; then
    paceline "$command" --help-all | grep -oE -e '--[a-z][a-z-]*'
  elif [[ $previous == -b || $previous == --backend ]]; then
    paceline list stream/triad --format json 2>/dev/null | sed -nE 's/.*@([a-z0-9-]+)",?$/\1/p' | sort -u
  elif [[ $previous == --compare || $previous == --save || $command =~ ^(show|compare|history)$ ]]; then
    echo last
    paceline runs --format json | sed -nE 's/.*"name": ?"([[:alnum:]_.-]+)".*/\1/p'
  elif [[ $command =~ ^(run|list|build|clean|ab)$ && $previous != -* ]]; then
    paceline list all | grep -oE '^ *[a-z]+/[[:alnum:]_-]+'
  fi
}

_paceline() {
  local current=${COMP_WORDS[COMP_CWORD]} words
  if ((COMP_CWORD == 1)); then
    words=$(paceline --help | awk '/^  [a-z]/ { print $1 }')
  else
    words=$(_paceline_words "${COMP_WORDS[1]}" "${COMP_WORDS[COMP_CWORD - 1]}" "$current" 2>/dev/null)
  fi
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$current" | sort -u
    ((COMP_CWORD == 1)) || compgen -f -- "$current"
  )
}

complete -o filenames -F _paceline paceline
