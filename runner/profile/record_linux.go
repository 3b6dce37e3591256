package profile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ringBytes keeps within what the kernel lets any user lock for each CPU.
const ringBytes = 256 << 10

// A ring is the buffer in which the kernel leaves one CPU's records.
type ring struct {
	file   int
	memory []byte
}

// A place is an address in a process.
type place struct {
	process uint32
	address uint64
}

// A mapping is a part of a file that a process may execute.
type mapping struct {
	file                      string
	start, size, offset, time uint64
}

type recorder struct {
	rings    []ring
	hits     map[place]int
	mappings map[uint32][]mapping
	parents  map[uint32]uint32
	lost     bool
}

// Record runs a command, and samples all its threads and descendants. If the
// command fails, the error is an *exec.ExitError.
func Record(command *exec.Cmd) (*Profile, error) {
	// The child inherits this thread's events, which start when it executes.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	r := &recorder{hits: map[place]int{}, mappings: map[uint32][]mapping{}, parents: map[uint32]uint32{}}
	defer r.close()
	if err := r.open(); err != nil {
		return nil, fmt.Errorf("cannot sample the program: perf_event_open: %w; it needs the sysctl kernel.perf_event_paranoid at 2 or less, and in a container the capability PERFMON", err)
	}
	ended, end, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = ended.Close() }()
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, end.Close())
	}
	result := make(chan error, 1)
	go func() {
		result <- command.Wait()
		_ = end.Close() // which wakes the poll
	}()
	watched := []unix.PollFd{{Fd: int32(ended.Fd()), Events: unix.POLLIN}}
	for _, ring := range r.rings {
		watched = append(watched, unix.PollFd{Fd: int32(ring.file), Events: unix.POLLIN})
	}
	for watched[0].Revents == 0 {
		if _, err := unix.Poll(watched, -1); err != nil && !errors.Is(err, unix.EINTR) {
			return nil, err
		}
		for _, ring := range r.rings {
			r.drain(ring)
		}
	}
	if err := <-result; err != nil {
		return nil, err
	} else if r.lost {
		return nil, errors.New("the kernel dropped samples; raise the sysctl kernel.perf_event_max_sample_rate to 20000 or more, and leave the host idle")
	}
	return r.profile(), nil
}

func (r *recorder) open() error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	attr := unix.PerfEventAttr{
		Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_TASK_CLOCK, Sample: uint64(Period), Wakeup: ringBytes / 2,
		Sample_type: unix.PERF_SAMPLE_IP | unix.PERF_SAMPLE_TID | unix.PERF_SAMPLE_TIME,
		Bits: unix.PerfBitDisabled | unix.PerfBitInherit | unix.PerfBitEnableOnExec | unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv |
			unix.PerfBitMmap | unix.PerfBitTask | unix.PerfBitWatermark | unix.PerfBitSampleIDAll,
	}
	attr.Size = uint32(unsafe.Sizeof(attr))
	// An inherited event can have a buffer only if it is bound to a CPU.
	for cpu := 0; len(r.rings) < allowed.Count(); cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		file, err := unix.PerfEventOpen(&attr, 0, cpu, -1, unix.PERF_FLAG_FD_CLOEXEC)
		if err != nil {
			return err
		}
		memory, err := unix.Mmap(file, 0, os.Getpagesize()+ringBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		if r.rings = append(r.rings, ring{file, memory}); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) close() {
	for _, ring := range r.rings {
		_, _ = unix.Munmap(ring.memory), unix.Close(ring.file) // nothing is left to lose
	}
}

// drain reads the records that perf_event_open(2) describes.
func (r *recorder) drain(ring ring) {
	header, data, order := (*unix.PerfEventMmapPage)(unsafe.Pointer(&ring.memory[0])), ring.memory[os.Getpagesize():], binary.NativeEndian
	head := atomic.LoadUint64(&header.Data_head)
	for tail := header.Data_tail; tail < head; {
		record := data[tail%ringBytes:]
		kind, size := order.Uint32(record), int(order.Uint16(record[6:]))
		if size > len(record) {
			record = slices.Concat(record, data[:size-len(record)])
		}
		switch body := record[8:size]; kind {
		case unix.PERF_RECORD_SAMPLE:
			r.hits[place{order.Uint32(body[8:]), order.Uint64(body)}]++
		case unix.PERF_RECORD_MMAP:
			name, _, _ := bytes.Cut(body[32:], []byte{0})
			process := order.Uint32(body)
			r.mappings[process] = append(r.mappings[process], mapping{string(name), order.Uint64(body[8:]), order.Uint64(body[16:]), order.Uint64(body[24:]), order.Uint64(body[len(body)-8:])})
		case unix.PERF_RECORD_FORK:
			if child, parent := order.Uint32(body), order.Uint32(body[4:]); child != parent {
				r.parents[child] = parent
			}
		case unix.PERF_RECORD_LOST, unix.PERF_RECORD_THROTTLE:
			r.lost = true
		}
		tail += uint64(size)
	}
	atomic.StoreUint64(&header.Data_tail, head)
}

func (r *recorder) profile() *Profile {
	p := &Profile{Hits: map[string]map[uint64]int{}}
	for at, count := range r.hits {
		p.Total += count
		if m := r.mappingOf(at); m.file != "" {
			if p.Hits[m.file] == nil {
				p.Hits[m.file] = map[uint64]int{}
			}
			p.Hits[m.file][at.address-m.start+m.offset] += count
		}
	}
	return p
}

// mappingOf returns the latest mapping of a place, which a process may have from its parent.
func (r *recorder) mappingOf(at place) (latest mapping) {
	for range len(r.parents) + 1 { // ids that were used again could form a cycle
		for _, m := range r.mappings[at.process] {
			if m.start <= at.address && at.address-m.start < m.size && m.time >= latest.time {
				latest = m
			}
		}
		if at.process = r.parents[at.process]; latest.file != "" || at.process == 0 {
			break
		}
	}
	return latest
}
