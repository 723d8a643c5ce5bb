# Stands before each command of the manual, and scales its budget down. Of a flag that is given twice, the last counts.

set -e -o pipefail

analyze() {
    command analyze "$@" --time 0.05
}

trellis() {
    case "$*" in
        "balance cups"*) set -- "$@" --vary columns=9 ;; # Each variant on the default grid would be solved whole.
    esac
    case "$1" in
        analyze) command trellis "$@" --time 0.05 ;;
        balance) command trellis "$@" --games 2 --nodes 16 --workers 1 ;;
        bench) command trellis "$@" --quick ;;
        play) echo quit | command trellis "$@" ;;
        puzzles) command trellis "$@" --count 1 ;;
        review) command trellis "$@" --nodes 20 ;;
        selfplay | tournament) command trellis "$@" --games 4 --workers 1 ;;
        serve) exec trellis "$@" --port 0 --no-browser ;;
        train) command trellis "$@" --games 16 --workers 1 ;;
        *) command trellis "$@" ;;
    esac
}

python() {
    case "$*" in
        "-m bench.strength match"*) command python "$@" --games 2 --nodes 16 --training-games 16 --workers 1 --out runs ;;
        "-m bench.strength calibration"*) command python "$@" --only connect4 --games 10 --workers 1 --plot plot.png ;;
        *) command python "$@" ;;
    esac
}
