package replay

import (
	"regexp"
	"slices"

	"hone/compiler/flags"
	"hone/events"
	"hone/events/space"
	"hone/runner/shell"
)

// An Answer is a configuration, spelled out.
type Answer struct {
	// Best holds every variable, and Changes those that differ from the baseline.
	Best    map[string]any `json:"best"`
	Changes []Change       `json:"changes"`
	// Contributions has one for each changed parameter, and so for each flag of a group.
	Contributions []Contribution `json:"contributions,omitempty"`
	Commands      []string       `json:"commands"`
	// DependsOnCPU lists the flags that tie it to this kind of CPU.
	DependsOnCPU []string `json:"depends_on_cpu,omitempty"`
}

// A Change is a parameter whose best value is not its baseline.
type Change struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

// A Contribution says how much better an answer is than itself less one change.
type Contribution struct {
	Change
	// Speedup is nil if it was not measured, or if the change is Needed: without
	// it the answer is invalid or fails.
	Speedup *events.Interval `json:"speedup"`
	// Others holds the ratios of the objectives after the first.
	Others []events.Interval `json:"others,omitempty"`
	Pairs  int               `json:"pairs"`
	Needed bool              `json:"needed,omitempty"`
}

// A Member is one of the trade-offs of a Pareto front.
type Member struct {
	Answer
	Values []Value `json:"values"`
	Rounds int     `json:"confirmation_rounds"`
}

// A Value is what a member's confirmation measured of one objective.
type Value struct {
	Objective events.Objective `json:"objective"`
	Value     float64          `json:"value"`
	// Gain is the ratio to the baseline. Above 1 is better.
	Gain events.Interval `json:"gain"`
}

func (s *Summary) front() []Member {
	if s.Finished == nil {
		return nil
	}
	var front []Member
	for _, verdict := range s.Finished.Front {
		trial, gains := s.Trials[verdict.Trial], verdict.Ratios()
		member := Member{Answer: s.spellOut(trial), Rounds: verdict.Pairs}
		for k, goal := range s.Experiment.Run.Goals() {
			member.Values = append(member.Values, Value{goal.Objective, s.value(trial, k), gains[k]})
		}
		front = append(front, member)
	}
	return front
}

var callsHone = regexp.MustCompile(`\$\{?` + events.SelfVariable + `\b`)

func (s *Summary) spellOut(trial *events.Trial) Answer {
	params := s.Experiment.Space.Params
	answer := Answer{Best: space.Named(params, trial.Config), Changes: []Change{}}
	before := space.Variables(params, s.Baseline().Config)
	for i, after := range space.Variables(params, trial.Config) {
		answer.DependsOnCPU = append(answer.DependsOnCPU, flags.DependsOnCPU(after.Text)...)
		if after.Text != before[i].Text {
			answer.Changes = append(answer.Changes, Change{after.Name, before[i].Text, after.Text})
		}
	}
	for _, param := range trial.Config.Differences(s.Baseline().Config) {
		answer.Contributions = append(answer.Contributions, s.contribution(trial, param))
	}
	if variant := params[len(params)-1]; s.Experiment.Unrolling != nil && variant.Default != trial.Config[len(params)-1] {
		answer.Commands = []string{"hone loops advise | patch -p1"} // the build itself does not read the variant
	}
	lastBuild := ""
	for _, input := range s.Inputs {
		assignments := events.Assignments(s.Experiment.BuildVariables(trial.Config, input))
		if callsHone.MatchString(s.Experiment.Build.Command) {
			assignments = append(assignments, events.SelfVariable+"=hone")
		}
		build := shell.Pasteable(assignments, s.Experiment.Build.Command)
		if s.Experiment.HasBuild() && build != lastBuild {
			answer.Commands, lastBuild = append(answer.Commands, build), build
		}
		answer.Commands = append(answer.Commands, shell.Pasteable(events.Assignments(s.Experiment.RunVariables(trial.Config, input)), s.Experiment.Run.Command))
	}
	return answer
}

func (s *Summary) contribution(trial *events.Trial, param int) Contribution {
	p := &s.Experiment.Space.Params[param]
	c := Contribution{Change: Change{p.Variable(), p.Format(p.Default), p.Format(trial.Config[param])}}
	if s.Finished == nil {
		return c
	}
	all := s.Finished.Contributions
	if at := slices.IndexFunc(all, func(c events.Contribution) bool { return c.Param == param && c.Verdict.Trial == trial.ID }); at >= 0 {
		if c.Needed = all[at].Needed; !c.Needed {
			c.Speedup, c.Others, c.Pairs = &all[at].Verdict.Speedup, all[at].Verdict.Others, all[at].Verdict.Pairs
		}
	}
	return c
}
