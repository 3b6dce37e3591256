package oracle

import (
	"fmt"
	"strings"
	"testing"
)

const trialsExport = `run|seq|trial|phase|ratio|input|status|value|unit|warmup|goal|wall_s|build_s|objective|round_id|pass_id|trial_status|twin_trials
a|1|0|search|1.0|n=1|ok|1|s|false|minimize|1|0.5|wall|0|0|ok|"[{""trial"":1,""build_s"":2,""params"":{""ratio"":2.5}}]"
a|2|0|search|1.0|n=2|ok|4|s|false|minimize|4|0.5|wall|0|0|ok|
a|3|2|search|4.0|n=1|crashed||s|true|minimize|1|0.5|wall|1|0|crashed|
`

func TestAnExportKeepsItsTwinsThroughASpreadsheet(t *testing.T) {
	for _, edits := range [][]string{{}, {"|1.0|", "|1|", "|4.0|", "|4|", "0.5|", "0,5|"}, {"|ratio|", "|Ratio|"}} {
		points := mustRead(t, strings.NewReplacer(edits...).Replace(trialsExport), Columns{}).Points
		wantEqual(t, fmt.Sprint(points), "[{[1] 0.5 [2] [5] 2 false} {[2.5] 2 [2] [5] 2 false} {[4] 0.5 [] [] 0 true}]")
	}
}

func TestRunsThatCannotBeOneOracleAreRefused(t *testing.T) {
	_, rows, _ := strings.Cut(strings.ReplaceAll(trialsExport, "\na|", "\nb|"), "\n")
	for _, c := range []struct{ old, new, message string }{
		{"n=2", "n=3", `the runs "a" and "b" have other inputs`},
		{"|wall|", "|cpu|", "an oracle has one objective"},
		{"|1.0|", "||", `line 5: this run lacks the parameter "ratio"`},
		{"ratio", "tile", `line 5: twin_trials names the parameter "tile"`},
		{"[{", "[", "is not as hone wrote it"},
	} {
		wantRefusal(t, trialsExport+strings.ReplaceAll(rows, c.old, c.new), Columns{}, c.message)
	}
}
