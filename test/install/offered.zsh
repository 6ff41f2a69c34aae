# Usage: zsh -f offered.zsh FOLDER LINE
# Prints what the completions in the folder offer for the line's last word. zsh completes only on a terminal.
zmodload zsh/zpty
export FOLDER=$1
zpty shell zsh -f -i
zpty -w shell '
fpath=($FOLDER $fpath); autoload compinit; compinit -u -D
compadd() {
    local -a found
    [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\ * ]] || builtin compadd -O found "$@"
    (( $#found )) && print -l "" offer:${^found}
    builtin compadd "$@"
}
finish() { print "\nfini""shed" }; comppostfuncs=(finish); print rea""dy'
zpty -r shell line '*ready*'
zpty -w -n shell "$2"$'\t'
zpty -r shell line '*finished*'
zpty -d shell
print -r -- $line | tr -d '\r' | sed -n 's/^offer://p'
