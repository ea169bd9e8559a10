"""What all commands share, and the info command."""

import re
import unittest

from harness import CommandTest


class InfoTest(CommandTest):
    def test_every_command_has_an_example_and_json(self) -> None:
        commands = re.findall(r"^  (\w+)  ", self.output("--help").partition("Subcommands:")[2], re.MULTILINE)
        self.assertLessEqual({"info", "inspect", "matmul"}, set(commands))
        for command in commands:
            text = self.output(command, "--help")
            self.assertIn(f"Example:\n  tilewright {command}", text)
            self.assertIn("--json", text)

    def test_a_wrong_command_line_exits_with_2(self) -> None:
        self.refuses(2, "no command")
        self.refuses(2, "inspekt", "inspekt")
        self.refuses(2, "--verbose", "info", "--verbose")
        for threads in ("-1", "two", "1.5", "4294967297"):
            self.refuses(2, f'"{threads}" is not a whole number', "info", "--threads", threads)

    def test_lists_the_cpu_and_gives_a_reason_for_each_absent_device(self) -> None:
        report = self.report("info", "--threads", 1)
        self.assertEqual(self.output("--version"), f"tilewright {report['version']}\n")
        devices = {device["device"]: device for device in report["devices"]}
        self.assertEqual(devices["cpu"]["units"], 1)
        self.assertIn("Q4_K", devices["cpu"]["formats"])
        self.assertIn("Q6_K", report["dequantize"])
        table = self.output("info")
        for name in ("cpu", "cuda:0", "hip:0"):
            self.assertIn(devices[name]["hardware" if devices[name]["available"] else "reason"], table)

    def test_a_named_device_must_open(self) -> None:
        self.assertEqual([device["device"] for device in self.report("info", "--device", "cpu")["devices"]], ["cpu"])
        self.refuses(1, "abacus", "info", "--device", "abacus")


if __name__ == "__main__":
    unittest.main()
