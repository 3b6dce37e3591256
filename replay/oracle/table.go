package oracle

import (
	"fmt"
	"regexp"
	"slices"
)

// readTable reads a CSV file that has a row for each configuration.
func readTable(s *sheet, columns Columns) (*Table, error) {
	l, err := columns.layout(s.names)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", s.line, err)
	}
	p, err := s.newPool(l.params)
	if err != nil {
		return nil, err
	}
	err = s.eachRow(func(r row) error {
		o, err := l.observe(s, r)
		if err != nil {
			return err
		}
		return p.addRow(r, o)
	})
	if err != nil {
		return nil, err
	}
	if err := p.checkStrays(l); err != nil {
		return nil, fmt.Errorf("line %d: %w", s.line, err)
	}
	return p.table(false, s.interpret)
}

func (l layout) observe(s *sheet, r row) (observation, error) {
	o := observation{samples: make([]float64, 0, len(l.samples))}
	for _, column := range l.unnamed {
		if r.cells[column] != "" {
			return o, fmt.Errorf("line %d: column %d holds %.60q but has no name; name it, or leave it out with --ignore-column ''",
				r.line, column+1, r.cells[column])
		}
	}
	for _, column := range l.samples {
		x, err := s.measurement(r, column.index)
		if err != nil {
			return o, err
		}
		if seconds := column.unit.seconds(x); isTime(seconds) {
			o.samples = append(o.samples, seconds)
		}
	}
	o.value = mean(o.samples)
	if l.build == nil {
		return o, nil
	}
	x, err := s.measurement(r, l.build.index)
	o.buildSeconds = l.build.unit.seconds(x)
	return o, err
}

var word = regexp.MustCompile(`^-*\pL`)

// interpret reads a parameter whose values a person may have typed or
// reformatted. One stray cell would turn a column of numbers into unordered
// labels, so only a word that recurs, such as "auto", may stand among numbers.
func (s *sheet) interpret(d *domain) (Param, []float64, error) {
	if param, values, ok := d.asNumbers(parseTypedNumber); ok {
		for _, v := range d.spellings {
			s.marks.note(cell{v.line, d.name, v.text})
		}
		return param, values, nil
	}
	hasNumbers := slices.ContainsFunc(d.spellings, spelling.isNumber)
	for _, v := range d.spellings {
		at := cell{v.line, d.name, v.text}
		switch {
		case v.isNumber() || d.declared:
		case formattedNumber.MatchString(v.text):
			return Param{}, nil, errFormatted(at)
		case hasNumbers && (v.rows == 1 || isMissing(v.text) || !word.MatchString(v.text)):
			return Param{}, nil, fmt.Errorf("%v is not a number, unlike others there; correct or remove the row, or leave the column out with --ignore-column", at)
		}
	}
	param, values := d.asWords()
	return param, values, nil
}
