package oracle

import (
	"fmt"
	"strings"
	"testing"

	"hone/events/space"
)

var pointParams = []space.Param{
	{Name: "n", Kind: space.Real, Min: 0, Max: 9},
	{Name: "kind", Kind: space.Text, Labels: []string{"dense", "-Os", "größe"}, Values: space.Indexes(3)},
	{Name: "flags:-a", Group: "flags", Kind: space.Text, Labels: []string{"", "-a", "-a -b"}, Values: space.Indexes(3)},
	{Name: "flags:-c", Group: "flags", Kind: space.Text, Labels: []string{"", "-c"}, Values: space.Indexes(2)},
	{Name: "fixed", Kind: space.Int, Values: []float64{4}, Default: 4},
}

func eachPoint(table string, visit func(row PointRow, header []string)) error {
	points, err := OpenPoints(strings.NewReader(table), pointParams)
	if err != nil {
		return err
	}
	return points.Each(func(row PointRow) { visit(row, points.Header) })
}

func TestPointsAreReadAsMeant(t *testing.T) {
	for table, want := range map[string]string{
		"n,kind,flags\n1.5,dense,\n":                      "[1.5 0 0 0 4]",
		"Kind;N;flags;fixed\nDense;1,5;-c  -a;5\n":        "[1.5 0 1 1 5]",
		"n,kind,flags\ntrue,'-Os,'-a -b\n":                "[1 1 2 0 4]",
		"param.n,kind,flags:-a,flags:-c\n2,sparse,,'-c\n": "[2 -1 0 1 4]",
		"n,kind,flags\n1,-OS,\n":                          "[1 -1 0 0 4]",
		"n,kind,flags\n1,dense,-a -z\n":                   `holds "-z", which is not among the flags`,
		"n,kind,flags\n\"1,024\",dense,\n":                "a decimal or a number of thousands",
		"n,n,kind,flags\n1,2,dense,\n":                    `2 columns are named "n"`,
		"n,kind,flags\n1,Gro\u0308ße,\n":                  "[1 2 0 0 4]",
		"n,kind,flags\n1,dense,-c -a\n2,dense,\n":         "[2 0 0 0 4]",
		"n,kind,flags\n1,dense,-a -a -b\n":                `holds "-a" twice, beside an alternative`,
		"x,y\n1,2\n":                                      `it needs "n", "kind", "flags"`,
	} {
		var got string
		if err := eachPoint(table, func(row PointRow, _ []string) { got = fmt.Sprint(row.Config) }); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", table, got, want)
		}
	}
}

func FuzzReadPoints(f *testing.F) {
	f.Add("title\nn;kind;flags\n1,5;dense;-a\n")
	f.Add("param.n\tkind\tflags:-a\tflags:-c\r\n2\t'-Os\t\"'-a -b\"\t\r\n")
	f.Fuzz(func(t *testing.T, table string) {
		_ = eachPoint(table, func(row PointRow, header []string) {
			if len(row.Cells) != len(header) || !isFinite(row.Config[0]) {
				t.Errorf("got %+v", row)
			}
			for i, p := range pointParams {
				if p.Kind == space.Text && (row.Config[i] < Unknown || int(row.Config[i]) >= len(p.Labels)) {
					t.Errorf("%s has no label %v", p.Name, row.Config[i])
				}
			}
		})
	})
}
