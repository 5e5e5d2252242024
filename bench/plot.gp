# Draws the plot in docs/performance.md from that page's table for 1024² noise:
#   gnuplot bench/plot.gp
set terminal pngcairo size 720,420 font "sans,11"
set output "docs/images/quality-time.png"
set logscale x
set xrange [0.007:200]
set yrange [2.8:4.5]
set xlabel "seconds of sorting"
set ylabel "mean RGB distance (lower is smoother)"
set grid
unset key
set datafile separator "|"
rows(pattern) = sprintf("< grep -E '^[|] (%s)' docs/performance.md", pattern)
plot rows("pixsort") using 5:4 with linespoints linewidth 2 pointtype 7 linecolor "#c2410c", \
    rows("FLAS|PLAS|CUPLAS") using 5:4 with points pointtype 5 linecolor "#334155", \
    rows("pixsort|FLAS|PLAS|CUPLAS") using 5:4:2 with labels left offset 0.3,0.6
