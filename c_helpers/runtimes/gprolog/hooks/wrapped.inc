/* The functions that the linker wraps, each with its hooks for before and after the call. */

WRAP Pl_Allocate, gp_before_allocation, gp_after_push
WRAP Pl_Deallocate, gp_before_pop, gp_settle
WRAP Pl_Cut, gp_settle, gp_after_cut
WRAP Pl_Soft_Cut, gp_before_soft_cut, gp_after_soft_cut

WRAP Pl_Create_Choice_Point, gp_before_allocation, gp_after_create
WRAP Pl_Create_Choice_Point0, gp_before_allocation, gp_after_create
WRAP Pl_Create_Choice_Point1, gp_before_allocation, gp_after_create
WRAP Pl_Create_Choice_Point2, gp_before_allocation, gp_after_create
WRAP Pl_Create_Choice_Point3, gp_before_allocation, gp_after_create
WRAP Pl_Create_Choice_Point4, gp_before_allocation, gp_after_create
WRAP Pl_Update_Choice_Point, gp_before_redo, gp_after_update
WRAP Pl_Update_Choice_Point0, gp_before_redo, gp_after_update
WRAP Pl_Update_Choice_Point1, gp_before_redo, gp_after_update
WRAP Pl_Update_Choice_Point2, gp_before_redo, gp_after_update
WRAP Pl_Update_Choice_Point3, gp_before_redo, gp_after_update
WRAP Pl_Update_Choice_Point4, gp_before_redo, gp_after_update
WRAP Pl_Delete_Choice_Point, gp_before_redo, gp_after_delete
WRAP Pl_Delete_Choice_Point0, gp_before_redo, gp_after_delete
WRAP Pl_Delete_Choice_Point1, gp_before_redo, gp_after_delete
WRAP Pl_Delete_Choice_Point2, gp_before_redo, gp_after_delete
WRAP Pl_Delete_Choice_Point3, gp_before_redo, gp_after_delete
WRAP Pl_Delete_Choice_Point4, gp_before_redo, gp_after_delete

WRAP Pl_Defeasible_Open, gp_before_allocation, gp_after_create
WRAP Pl_Foreign_Create_Choice, gp_before_foreign_choice, gp_settle
WRAP Pl_Scan_Dynamic_Pred, gp_before_allocation, gp_after_scan
WRAP Pl_BC_Emulate_Cont_0, gp_before_resuming, gp_settle
WRAP Pl_Query_End, gp_before_query_end, gp_after_query_end

/* These drop a choice point by assigning to B. Pl_Throw_2 does, and then calls the first. */
WRAP Pl_Exit_With_Exception, gp_settle, gp_settle
WRAP Pl_Defeasible_Close, gp_settle, gp_settle
WRAP Pl_No_More_Choice, gp_settle, gp_settle
WRAP Pl_Member_2, gp_settle, gp_settle
WRAP Pl_Atom_Concat_Alt_0, gp_settle, gp_settle
WRAP Pl_Between_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Alias_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Atom_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Char_Conversion_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Mirror_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Op_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Predicate_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Prolog_Flag_Alt_0, gp_settle, gp_settle
WRAP Pl_Current_Stream_Alt_0, gp_settle, gp_settle
WRAP Pl_Environ_Alt_0, gp_settle, gp_settle
WRAP Pl_Find_Linedit_Completion_Alt_0, gp_settle, gp_settle
WRAP Pl_Group_Solutions_Alt_0, gp_settle, gp_settle
WRAP Pl_Member_Alt_0, gp_settle, gp_settle
WRAP Pl_Scan_Dynamic_Pred_Alt_0, gp_settle, gp_settle
WRAP Pl_SR_Current_Descriptor_Alt_0, gp_settle, gp_settle
WRAP Pl_Sub_Atom_Alt_0, gp_settle, gp_settle
