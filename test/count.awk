# Sums the suites' closing lines in meson's testlog.json, which has one suite a line.
{
    split("", count)
    if (match($0, /[0-9]+ passed, [0-9]+ failed, [0-9]+ skipped/))
        split(substr($0, RSTART, RLENGTH), count, /[^0-9]+/)
    else if (/"result": "OK"/)
        count[1] = 1
    else if (/"result": "SKIP"/)
        count[3] = 1
    # A suite that crashed, timed out or leaked did not count that itself.
    if (!/"result": "(OK|SKIP)"/ && count[2] == 0)
        count[2] = 1
    passed += count[1]
    failed += count[2]
    skipped += count[3]
}

END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }
