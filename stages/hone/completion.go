package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/examples"
	"hone/modeler"
	"hone/replay/export"
	"hone/stages/project"
)

// flagChoices returns the values that a command's flags take, where they are few.
func flagChoices(command string) map[string][]string {
	learners := slices.Concat(modeler.Strategies(events.Choice), modeler.Strategies(events.RunTime), modeler.Strategies(events.Speedups))
	distinct := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	switch command {
	case "hone init":
		return map[string][]string{"example": append([]string{examples.Starter}, examples.Names...)}
	case "hone tune", "hone record":
		return map[string][]string{"strategy": events.Strategies}
	case "hone learn":
		return map[string][]string{"strategy": distinct(learners)}
	case "hone compare":
		return map[string][]string{"strategy": distinct(append(learners, events.Strategies...)), "samples": {"adaptive", "all"}}
	case "hone export":
		return map[string][]string{"format": exportFormats, "table": export.Tables()}
	case "hone events":
		var kinds []string
		for _, kind := range events.Kinds() {
			kinds = append(kinds, string(kind))
		}
		return map[string][]string{"kind": kinds}
	}
	return nil
}

// addCompletions goes by the first argument that each command's usage names.
func addCompletions(parent *cobra.Command) {
	for _, command := range parent.Commands() {
		addCompletions(command)
		for flag, choices := range flagChoices(command.CommandPath()) {
			cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
		}
		if command.Flags().Lookup("from") != nil {
			cobra.CheckErr(command.RegisterFlagCompletionFunc("from", completeRun))
		}
		switch usage := append(strings.Fields(command.Use), ""); usage[1] {
		case "RUN", "[RUN]", "SUITE":
			command.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
				if len(args) > 0 {
					return nil, cobra.ShellCompDirectiveDefault
				}
				return completeRun(command, args, typed)
			}
		case "[RUN...]":
			command.ValidArgsFunction = completeRun
		case "[DIR]":
			command.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		}
	}
}

// completeRun offers the ids of the project that is being typed. Where none
// fits, the shell offers files.
func completeRun(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	dir, start := filepath.Split(typed)
	runs, _ := project.Project{Dir: dir}.Runs() // a folder that cannot be read has none
	var ids []cobra.Completion
	for _, run := range runs {
		if strings.HasPrefix(run.ID, start) {
			ids = append(ids, dir+run.ID)
		}
	}
	return ids, cobra.ShellCompDirectiveDefault
}
