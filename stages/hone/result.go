package main

import (
	"slices"
	"strings"

	"hone/replay/wording"
)

// accountPage lays an account out for a terminal.
func accountPage(account wording.Account) *page {
	p := &page{}
	p.add(slices.Concat(account.Answer, account.Digest, account.Closing))
	return p
}

func (p *page) add(text wording.Text) {
	for _, block := range text {
		if block.Apart {
			p.linef("")
		}
		switch {
		case block.Sentence != "":
			p.verbatim(block.Sentence)
		case block.Code != "":
			p.verbatim("  " + strings.ReplaceAll(block.Code, "\n", "\n  "))
		case block.Head != nil:
			p.linef("  %s", strings.ToUpper(strings.Join(block.Head, "\t")))
		}
		for _, row := range block.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = strings.ReplaceAll(cell, "\t", tabMark)
			}
			p.linef("  %s", strings.Join(cells, "\t"))
		}
		p.add(block.Within)
	}
}
