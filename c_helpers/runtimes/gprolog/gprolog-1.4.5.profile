vmglass-profile 1
# Made by `vmglass make-profile`. Change the description, not this.
runtime "gprolog" machine=62 word-size=8 big-endian=0
title "GNU Prolog 1.4.5"
recognised-by-symbol "pl_stk_tbl"
recognised-by-text ": FD Solver not linked"
expect-size "save_reg_bank" size=8
decoder name="gprolog" steps=2
constants offset=50
zone name="trail" steps=2
  part start base=&"pl_stk_tbl"+40 size=8
  part size base=&"pl_stk_tbl"+36 size=4 scale=8
  part guard-size base=4096 steps=2
zone name="cstr" steps=2
  part start base=&"pl_stk_tbl"+88 size=8
  part size base=&"pl_stk_tbl"+84 size=4 scale=8
  part guard-size base=4096 steps=2
zone name="global" steps=2
  part start base=&"pl_stk_tbl"+136 size=8
  part size base=&"pl_stk_tbl"+132 size=4 scale=8
  part guard-size base=4096 steps=2
zone name="local" steps=2
  part start base=&"pl_stk_tbl"+184 size=8
  part size base=&"pl_stk_tbl"+180 size=4 scale=8
  part guard-size base=4096 steps=2
register name="bank" role=13 origin=machine base=12 size=8
  part equals base=&"save_reg_bank" size=8
register name="CP" type=5 base=&"save_reg_bank" offset=2056 steps=1 size=8
register name="E" refers="local" type=7 role=12 base=&"save_reg_bank" offset=2064 steps=1 size=8
register name="B" refers="local" type=7 role=12 origin=machine base=14 size=8
register name="H" refers="global" type=7 role=12 origin=machine base=15 size=8
register name="HB1" refers="global" type=7 base=&"save_reg_bank" offset=2048 steps=1 size=8
register name="S" type=7 base=&"save_reg_bank" offset=2080 steps=1 size=8
register name="TR" refers="trail" type=7 role=12 origin=machine base=13 size=8
register name="CS" refers="cstr" type=7 role=12 base=&"save_reg_bank" offset=2072 steps=1 size=8
register name="STAMP" type=1 base=&"save_reg_bank" offset=2088 steps=1 size=8
register name="BCI" type=130 base=&"save_reg_bank" offset=2096 steps=1 size=8
registers name="A" type=6 role=1 base=&"save_reg_bank" steps=1 size=8
  part count base=256 steps=2
stack name="environments" refers="E" steps=2
frame name="environment" refers="local" base=-24 offset=24
slot name="CP" type=5 role=4 origin=record base=-8 size=8
slot name="BCI" type=130 role=2 origin=record base=-16 size=8
slot name="E" refers="local" type=7 role=3 origin=record base=-24 size=8
stack name="choices" refers="B" role=1 steps=2
frame name="choice point" refers="local" base=-64 offset=64
  part restores name="E" refers="E" steps=2
slot name="ALT" type=5 role=6 origin=record base=-8 size=8
slot name="CP" type=5 role=2 origin=record base=-16 size=8
slot name="BCI" type=130 role=2 origin=record base=-24 size=8
slot name="E" refers="local" type=7 role=2 origin=record base=-32 size=8
slot name="B" refers="local" type=7 role=3 origin=record base=-40 size=8
slot name="H" refers="global" type=7 role=2 origin=record base=-48 size=8
slot name="TR" refers="trail" type=7 role=2 origin=record base=-56 size=8
slot name="CS" refers="cstr" type=7 role=2 origin=record base=-64 size=8
stack name="trail" refers="TR" role=2 steps=2
printer name="PlTerm" type=6 steps=2
printer name="WamWord" type=6 steps=2
printer name="CodePtr" type=5 steps=2
printer name="WamCont" type=5 steps=2
printer name="WamWordP" type=9 steps=2
constant 0 ?"gp_version_text"
constant 1 &"save_reg_bank"
constant 2 &"pl_atom_tbl"
constant 3 &"pl_max_atom"
constant 4 &"pl_pred_tbl"
constant 5 &"pl_oper_tbl"
constant 6 ?"pl_vec_size"
constant 7 &"__init_array_start"
constant 8 &"__init_array_end"
constant 9 &"Pl_Allocate"
constant 10 &"Pl_Deallocate"
constant 11 &"Pl_Create_Choice_Point"
constant 12 &"Pl_Create_Choice_Point0"
constant 13 &"Pl_Create_Choice_Point1"
constant 14 &"Pl_Create_Choice_Point2"
constant 15 &"Pl_Create_Choice_Point3"
constant 16 &"Pl_Create_Choice_Point4"
constant 17 &"Pl_Update_Choice_Point"
constant 18 &"Pl_Update_Choice_Point0"
constant 19 &"Pl_Update_Choice_Point1"
constant 20 &"Pl_Update_Choice_Point2"
constant 21 &"Pl_Update_Choice_Point3"
constant 22 &"Pl_Update_Choice_Point4"
constant 23 &"Pl_Delete_Choice_Point"
constant 24 &"Pl_Delete_Choice_Point0"
constant 25 &"Pl_Delete_Choice_Point1"
constant 26 &"Pl_Delete_Choice_Point2"
constant 27 &"Pl_Delete_Choice_Point3"
constant 28 &"Pl_Delete_Choice_Point4"
constant 29 ?"Pl_Foreign_Update_Choice"
constant 30 &"Pl_Defeasible_Open"
constant 31 &"Pl_Untrail"
constant 32 &"Pl_Defeasible_Undo"
constant 33 &"Pl_Create_Functor_Arity_Tagged"
constant 34 &"Pl_Unify_Occurs_Check"
constant 35 &"Pl_Call_Prolog"
constant 36 &"Pl_Call_Prolog_Next_Sol"
constant 37 &"Pl_Call_Compiled"
constant 38 ?"Pl_Scan_Dynamic_Pred"
constant 39 ?"Pl_Scan_Dynamic_Pred_Alt_0"
constant 40 ?"Pl_BC_Start_Pred_8"
constant 41 ?"Pl_BC_Emulate_Cont_0"
constant 42 ?"X1_2462635F656D756C6174655F636F6E74__a0"
constant 43 ?"X1_2463616C6C__a4"
constant 44 ?"X1_24706C5F71756572795F7265636F7665725F616C74__a0"
constant 45 ?"gp_wrappers"
constant 46 ?"gp_wrappers_end"
constant 47 ?"gp_wrapped"
constant 48 &"Pl_Extend_Table_If_Needed"
constant 49 ?"gp_notice_years"
