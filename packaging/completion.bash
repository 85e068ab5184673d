# shellcheck shell=bash
# Completion for rankdbg. It reads the options from `rankdbg --help`. In zsh, run `bashcompinit` first.

_rankdbg() {
    local word=${COMP_WORDS[COMP_CWORD]} name value at option
    local -A values
    while read -r name value; do
        for option in ${name//,/ }; do
            values[$option]=$value
        done
    done < <("${1/#\~/$HOME}" --help 2>/dev/null | sed -nE 's/^  (-[^ ]+)( [^ ]+)?( |$).*/\1\2/p')
    values[-ex]=COMMAND

    # The options end at the launch line, where the shell completes the names of files.
    COMPREPLY=()
    value=
    for ((at = 1; at < COMP_CWORD; at++)); do
        option=${COMP_WORDS[at]}
        if [[ $option == = ]]; then
            continue # the shell splits --stop=all in three
        elif [[ -n $value ]]; then
            value=
        elif [[ $option == -* && $option != -- ]]; then
            name=$option value=${values[$option]:-}
        elif [[ $option != gui && $option != serve && $option != attach && $option != doctor ]]; then
            return
        fi
    done

    [[ $word != = ]] || word=
    if [[ -n $value && $name == --submit ]]; then
        mapfile -t COMPREPLY < <(compgen -W 'slurm gridengine pbs lsf auto' -- "$word")
    elif [[ $value == *'|'* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${value//|/ }" -- "$word")
    elif [[ -z $value && $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${!values[*]}" -- "$word")
    elif [[ -z $value && $word != */* ]]; then
        mapfile -t COMPREPLY < <(
            compgen -W 'attach cleanup cores dap doctor gui jobs serve' -- "$word"
            [[ -z $word ]] || compgen -c -- "$word"
            compgen -f -- "$word"
        )
    fi
}
complete -o default -o filenames -F _rankdbg rankdbg rankdbg-gui
