# Sorts so many scrambled numbers, and prints a checksum of the result.
export LC_ALL=C
awk -v lines="$1" 'BEGIN { for (x = 1; lines-- > 0;) print x = (x * 48271) % 2147483647 }' |
    sort --buffer-size="$buffer" --parallel="$threads" --batch-size="$fan_in" |
    cksum
