package main

import "github.com/spf13/cobra"

func newSheet() *cobra.Command {
	return &cobra.Command{Use: "sheet", Short: "Work with the documentation sheet"}
}
