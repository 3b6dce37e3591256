package compiler

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"hone/compiler/loops/shim"
	"hone/events"
	"hone/runner/profile"
	"hone/runner/workspace"
)

// loopPlan returns the assignment that tells a build what to do to the loops.
func loopPlan(experiment *events.Experiment, request *events.Request) string {
	variant, factor := experiment.Variant(request.Config)
	plan := shim.Plan{Count: variant == events.VariantCounted}
	for _, name := range request.Loops {
		plan.Loops = append(plan.Loops, events.Directive{Loop: name, Factor: factor})
	}
	if variant == events.VariantAdvised {
		plan.Loops = experiment.Unrolling.Advice
	}
	text, _ := json.Marshal(plan) // it has only text and integers
	return shim.PlanVariable + "=" + string(text)
}

// loopCode returns what became of the named loops in each artifact.
func (c *Compiler) loopCode(artifacts, names []string) ([][]events.LoopCode, error) {
	all := make([][]events.LoopCode, len(artifacts))
	for i, artifact := range artifacts {
		if first := slices.Index(artifacts, artifact); first < i {
			all[i] = all[first]
			continue
		}
		loops, err := c.loopsOf(artifact)
		if err != nil {
			return nil, err
		}
		all[i] = make([]events.LoopCode, len(names))
		for _, loop := range loops {
			if at := slices.Index(names, loop.Name()); at >= 0 {
				all[i][at] = loop.Code
			}
		}
	}
	return all, nil
}

// loopsOf returns an artifact's loops, with the size of their code.
func (c *Compiler) loopsOf(artifact string) ([]events.Loop, error) {
	tree, err := c.store.Tree(artifact)
	at := slices.IndexFunc(tree, func(e workspace.Entry) bool { return string(e.Path) == events.LoopManifest })
	if at < 0 {
		return nil, errors.Join(err, errors.New("a build lacks its list of loops"))
	}
	manifest, err := os.ReadFile(c.store.Path(tree[at].Hash))
	if err != nil {
		return nil, err
	}
	loops, find, err := events.ParseLoops(manifest)
	sizes := make([]int, len(loops))
	for _, entry := range tree {
		if code, notELF := profile.ReadMap(c.store.Path(entry.Hash), find); notELF == nil {
			code.AddSizes(sizes)
		}
	}
	for i, size := range sizes {
		loops[i].Code.Bytes = size
	}
	return loops, err
}
