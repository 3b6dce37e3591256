package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"hone/replay/report/chart"
	"hone/replay/wording"
)

// A Page is an answer and the evidence for it.
type Page struct {
	Title string
	// State, if any, stands beside the title.
	State string
	Tone  Tone
	// Account's digest is left out, as the sections say more.
	wording.Account
	Sections []Section
	// Version is set on a page that is served and will change.
	Version int
}

// A Tone colours the answer.
type Tone string

// The tones.
const (
	Good  Tone = "good"
	Plain Tone = "plain"
	Open  Tone = "open"
	Bad   Tone = "bad"
)

// A Section has an introduction, then charts, then any tables and quotations.
type Section struct {
	Title  string
	Intro  string
	Charts []*chart.Chart
	Text   wording.Text
}

// add leaves out the charts and the sections that have nothing to show.
func (p *Page) add(sections ...Section) {
	for _, s := range sections {
		if s.Charts = slices.DeleteFunc(s.Charts, (*chart.Chart).Empty); len(s.Charts) > 0 || len(s.Text) > 0 {
			p.Sections = append(p.Sections, s)
		}
	}
}

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed live.js
	script string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text": wording.Printable,
		"anchor": func(title string) string {
			return strings.Join(strings.Fields(strings.ToLower(wording.Printable(title))), "-")
		},
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"policy": policy,
	}).Parse(layout))
})

// policy has the browser load nothing, and run nothing but a live page's script.
func policy(version int) string {
	const still = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
	if version == 0 {
		return still
	}
	sum := sha256.Sum256([]byte(script))
	return still + "; connect-src 'self'; script-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Write draws the page.
func (p *Page) Write(w io.Writer) error { return pageTemplate().Execute(w, p) }
