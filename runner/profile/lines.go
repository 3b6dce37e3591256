package profile

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Root stands for the project's folder in debugging information.
const Root = "/hone-project"

// A Finder returns the number of the loop that holds a line of a file of the project, or -1.
type Finder func(file string, line int) int

// A span is a range of addresses whose instructions belong to a loop.
type span struct {
	from, to uint64
	loop     int
}

// A Map leads from the instructions of an executable file to its loops.
type Map struct {
	segments []elf.ProgHeader
	// own holds the code of the loops' own lines, and inlined that of calls on them.
	own, inlined []span
}

// ReadMap reads an ELF file's debugging information. Without any, the map is empty.
func ReadMap(path string, find Finder) (*Map, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	m := &Map{}
	if file.Section(".debug_line") == nil {
		return m, nil
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			m.segments = append(m.segments, segment.ProgHeader)
		}
	}
	data, err := file.DWARF()
	if err == nil {
		err = m.read(data, find)
	}
	for _, spans := range [][]span{m.own, m.inlined} {
		slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	}
	return m, err
}

func (m *Map) read(data *dwarf.Data, find Finder) error {
	var files []*dwarf.LineFile
	var folder string
	loopAt := func(file *dwarf.LineFile, line int) int {
		if file == nil {
			return -1
		}
		name := filepath.Clean(file.Name)
		if !filepath.IsAbs(name) {
			name = filepath.Join(folder, name)
		}
		return find(strings.TrimPrefix(name, Root+"/"), line)
	}
	for entries := data.Reader(); ; {
		entry, err := entries.Next()
		if entry == nil {
			return err
		}
		switch entry.Tag {
		case dwarf.TagCompileUnit, dwarf.TagSkeletonUnit:
			folder, _ = entry.Val(dwarf.AttrCompDir).(string)
			if files, err = m.readLines(data, entry, loopAt); err != nil {
				return err
			}
		case dwarf.TagInlinedSubroutine:
			file, _ := entry.Val(dwarf.AttrCallFile).(int64)
			line, _ := entry.Val(dwarf.AttrCallLine).(int64)
			if file < 0 || int(file) >= len(files) || loopAt(files[file], int(line)) < 0 {
				continue
			}
			ranges, err := data.Ranges(entry)
			if err != nil {
				return err
			}
			for _, r := range ranges {
				m.inlined = append(m.inlined, span{r[0], r[1], loopAt(files[file], int(line))})
			}
			entries.SkipChildren() // so that spans do not nest
		default:
		}
	}
}

func (m *Map) readLines(data *dwarf.Data, unit *dwarf.Entry, loopAt func(*dwarf.LineFile, int) int) ([]*dwarf.LineFile, error) {
	lines, err := data.LineReader(unit)
	if lines == nil {
		return nil, err
	}
	open := span{loop: -1}
	for row := (dwarf.LineEntry{}); ; {
		if err := lines.Next(&row); errors.Is(err, io.EOF) {
			return lines.Files(), nil
		} else if err != nil {
			return nil, err
		}
		if open.to = row.Address; open.loop >= 0 && open.to > open.from {
			m.own = append(m.own, open)
		}
		// clang gives line 0 to code that it merged, which stays with what is before it.
		if open.from = row.Address; row.EndSequence {
			open.loop = -1
		} else if row.Line != 0 {
			open.loop = loopAt(row.File, row.Line)
		}
	}
}

// Loop returns the loop of the instruction at an offset in the file, or -1.
func (m *Map) Loop(offset uint64) int {
	for _, segment := range m.segments {
		if offset < segment.Off || offset-segment.Off >= segment.Filesz {
			continue
		}
		address := offset - segment.Off + segment.Vaddr
		for _, spans := range [][]span{m.own, m.inlined} {
			after, _ := slices.BinarySearchFunc(spans, address+1, func(s span, limit uint64) int { return cmp.Compare(s.from, limit) })
			if after > 0 && address < spans[after-1].to {
				return spans[after-1].loop
			}
		}
	}
	return -1
}

// AddSizes adds the bytes of each loop's machine code to sizes.
func (m *Map) AddSizes(sizes []int) {
	for _, s := range slices.Concat(m.own, m.inlined) {
		sizes[s.loop] += int(s.to - s.from)
	}
}
