# Naive Bayes for nominal ARFF files with plain names: awk -v out=OUT -v alpha=1 -f THIS TRAIN TEST
BEGIN { FS = "," }
FNR == 1 { file++; columns = 0 }
/^@attribute/ {
    declared = $0
    gsub(/.*\{|\}/, "", declared)
    size[++columns] = split(declared, classes, ",")
}
/^@/ || NF == 0 { next }
file == 1 {
    prior[$NF]++
    for (i = 1; i < NF; i++) if ($i != "?") { seen[i, $i, $NF]++; known[i, $NF]++ }
}
file == 2 {
    total = 0
    for (c = 1; c <= size[columns]; c++) {
        score[c] = prior[classes[c]] + 1
        for (i = 1; i < NF; i++) if ($i != "?")
            score[c] *= (seen[i, $i, classes[c]] + alpha) / (known[i, classes[c]] + alpha * size[i])
        total += score[c]
    }
    for (c = 1; c <= size[columns]; c++)
        printf "%.17g%s", score[c] / total, (c < size[columns] ? "," : "\n") > out
}
