# @package _global_
defaults:
  - override /selector: immune

selector:
  mutation: plain
