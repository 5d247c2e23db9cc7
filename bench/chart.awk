# Draws the output of `./dev bench gpu` as SVG: for each job, our speed beside the vendor's, as a
# share of the same bytes moved with no tiling.
BEGIN { FS = "  +" }
NR == 1 { split($0, title, ";") }
$5 > 0 && ($1 ~ /^(write|read)$/ ? $2 ~ /^(1920|3840|8192|16384)x/ : $2 == "8192x8192" && $1 ~ /map to read|^linear to y|^y to /) {
    name[++n] = $1 ", " $2; ours[n] = $3; vendor[n] = $4; limit[n] = $5
}
function bar(y, speed, of, colour) {
    printf "<rect x='240' y='%d' width='%.0f' height='11' fill='%s'/>", y, 400 * speed / of, colour
    printf "<text x='%.0f' y='%d' font-size='11'>%.0f</text>\n", 245 + 400 * speed / of, y + 10, speed
}
END {
    height = 62 + 32 * n
    printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 %d' width='700' font-family='sans-serif' font-size='13'>\n", height
    printf "<rect width='700' height='%d' fill='white'/>\n", height
    printf "<text x='10' y='22'>%s, GB/s of image: <tspan fill='#b5482a'>Tegula</tspan> and <tspan fill='#667'>the vendor's images</tspan></text>\n", title[1]
    printf "<path d='M640 46V%d' stroke='#aaa' stroke-dasharray='4'/><text x='640' y='42' font-size='11' text-anchor='middle'>untiled copy</text>\n", height - 8
    for (i = 1; i <= n; i++) {
        printf "<text x='232' y='%d' text-anchor='end'>%s</text>\n", 36 + 32 * i, name[i]
        bar(20 + 32 * i, ours[i], limit[i], "#b5482a")
        bar(32 + 32 * i, vendor[i], limit[i], "#99a")
    }
    print "</svg>"
}
