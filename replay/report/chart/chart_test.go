package chart

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// labels returns the texts of a chart, which must be well-formed and hold only finite numbers.
func labels(t rapid.TB, c *Chart) (texts []string) {
	svg, err := c.SVG()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(strings.NewReader(string(svg))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatalf("%v in %s", err, svg)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "path", "text"}, token.Name.Local) ||
				slices.ContainsFunc(token.Attr, func(a xml.Attr) bool { return strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") }) {
				t.Fatalf("the chart holds %v", token)
			}
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				texts = append(texts, text)
			}
		}
	}
}

func TestAnyNumbersAndTextCanBeDrawn(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(0.999999, 1.000001), rapid.SampledFrom([]float64{0, -1, 1e-320, 1e-99, 1e99, math.NaN(), math.Inf(1), math.Inf(-1)}))
	point := rapid.Custom(func(t *rapid.T) Point { return Point{number.Draw(t, "x"), number.Draw(t, "y")} })
	axis := rapid.Custom(func(t *rapid.T) Axis {
		a := Axis{Label: rapid.String().Draw(t, "label"), Names: rapid.SliceOfN(rapid.String(), 0, 2).Draw(t, "names"), Tight: rapid.Bool().Draw(t, "tight"), Whole: rapid.Bool().Draw(t, "whole")}
		a.Log = len(a.Names) == 0 && rapid.Bool().Draw(t, "log")
		return a
	})
	rapid.Check(t, func(t *rapid.T) {
		c := &Chart{X: axis.Draw(t, "x"), Y: axis.Draw(t, "y")}
		shape := rapid.SampledFrom([]Shape{Specks, Dots, Rings, Line, Steps, Label, Spans, Boxes, Regions, Band}).Draw(t, "shape")
		c.Add(Across(1), Mark{Shape: shape, Points: rapid.SliceOfN(point, 4, 4).Draw(t, "points"), Text: "<script>\x1b"})
		if len(c.X.Names) == 0 && len(c.Y.Names) == 0 && len(labels(t, c)) > 2*mostTicks+5 {
			t.Errorf("too many labels: %q", labels(t, c))
		}
		labels(t, c)
	})
}

func TestAxesHaveRoundLabels(t *testing.T) {
	for _, c := range []struct {
		axis      Axis
		low, high float64
		want      string
	}{
		{Ratio(""), 0.95, 1.32, "1x 1.1x 1.2x 1.3x"},
		{Ratio(""), 0.7, 7, "0.7x 1x 1.5x 2x 3x 5x 7x"},
		{Axis{Log: true}, 1e-3, 1e3, "0.001 0.01 0.1 1 10 100 1000"},
		{Axis{Log: true}, 1500, 370_000, "2000 5000 10000 20000 50000 200000"},
		{Axis{Suffix: "%"}, -0.25, 0.3, "-0.2% -0.1% 0% 0.1% 0.2% 0.3%"},
		{Axis{Zero: true, Whole: true}, 1, 3, "0 1 2 3"},
	} {
		chart := &Chart{X: c.axis, Y: Rows([]string{"</text>&"}), Marks: []Mark{{Shape: Dots, Points: []Point{{c.low, 0}, {c.high, 0}}}}}
		if got := strings.Join(labels(t, chart), " "); got != c.want+" </text>&" {
			t.Errorf("from %v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}
