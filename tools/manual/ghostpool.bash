# Completion of ghostpool(1) for bash. The program itself knows its commands and options.

_ghostpool() {
    local program=${1/#\~\//$HOME/} begun=$2 words=() word line joins=
    # bash cuts words at = and :, and the program wants them whole.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ $word == [=:] || $joins ]] && ((${#words[@]} > 0)); then
            words[${#words[@]} - 1]+=$word
        else
            words+=("$word")
        fi
        joins=
        [[ $word == [=:] ]] && joins=1
    done
    COMPREPLY=()
    while IFS= read -r line; do
        case $line in
        :files | :folders)
            compopt -o filenames
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(
                if [[ $line == :files ]]; then compgen -f -- "$begun"; else compgen -d -- "$begun"; fi
            )
            ;;
        *) COMPREPLY+=("${line%%$'\t'*}") ;;
        esac
    done < <("$program" complete -- "${words[@]}" 2>/dev/null)
}

complete -F _ghostpool ghostpool
