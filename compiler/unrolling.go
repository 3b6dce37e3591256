package compiler

import (
	"encoding/json"
	"errors"
	"os"
	"slices"

	"hone/compiler/loops/shim"
	"hone/events"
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
	var all [][]events.LoopCode
	for _, artifact := range artifacts {
		tree, err := c.store.Tree(artifact)
		at := slices.IndexFunc(tree, func(e workspace.Entry) bool { return string(e.Path) == events.LoopManifest })
		if at < 0 {
			return nil, errors.Join(err, errors.New("a build lacks its list of loops"))
		}
		var loops []events.Loop
		data, err := os.ReadFile(c.store.Path(tree[at].Hash))
		if err := errors.Join(err, json.Unmarshal(data, &loops)); err != nil {
			return nil, err
		}
		code := make([]events.LoopCode, len(names))
		for _, loop := range loops {
			if i := slices.Index(names, loop.Name()); i >= 0 {
				code[i] = loop.Code
			}
		}
		all = append(all, code)
	}
	return all, nil
}
