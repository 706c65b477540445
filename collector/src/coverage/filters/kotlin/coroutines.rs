//! Hides the state machine of a suspending function, and the tests of whether a call has suspended.

use suitescope_classfile::op::*;

use super::super::Filtered;
use super::super::pattern::{Body, Cursor, require};

const GET_SUSPENDED: &str = "kotlin/coroutines/intrinsics/IntrinsicsKt.getCOROUTINE_SUSPENDED()Ljava/lang/Object;";
const TELL_DEBUGGER: &str =
    "kotlin/coroutines/jvm/internal/DebugProbesKt.probeCoroutineSuspended(Lkotlin/coroutines/Continuation;)V";

pub fn hide_suspension(body: Body, filtered: &mut Filtered) {
    let gets_marker = |&at: &u32| body.at(at).call(INVOKESTATIC, GET_SUSPENDED).is_some();
    for (nth, call) in body.positions_of(&[INVOKESTATIC]).filter(gets_marker).enumerate() {
        if nth == 0 {
            state_machine(body.at(call + 1), filtered);
        }
        test_of_result(body, call, filtered);
    }
}

/// `code` stands after the first call for the marker.
fn state_machine(mut code: Cursor, filtered: &mut Filtered) -> Option<()> {
    // A lambda that never suspends drops it.
    code.maybe(|code| code.op(POP).map(drop)).or_else(|| code.local(ASTORE, "marker"))?;
    code.ops(&[ALOAD, GETFIELD])?;
    let states = code.switch()?;
    code.op(ALOAD)?;
    code.call(INVOKESTATIC, "kotlin/ResultKt.throwOnFailure(Ljava/lang/Object;)V")?;

    let mut wrong_state = code.body.at(states.default);
    wrong_state.ops(&[NEW, DUP])?;
    wrong_state.text_starting("call to 'resume' before 'invoke' with coroutine")?;
    wrong_state.ops(&[INVOKESPECIAL, ATHROW])?;
    filtered.hide(states.default..wrong_state.at);
    filtered.hide(0..code.at);

    for &(_, resumption) in states.cases.iter().skip(1) {
        code.at = resumption.checked_sub(4)?;
        if let Some(onward) = code.maybe(leave_if_suspended) {
            // From the `dup` of the call's result to where both ways meet again.
            filtered.hide(resumption.saturating_sub(5)..onward);
        }
    }
    Some(())
}

fn leave_if_suspended(code: &mut Cursor) -> Option<u32> {
    code.local(ALOAD, "marker")?;
    let onward = code.jump(IF_ACMPNE)?;
    code.local(ALOAD, "marker")?;
    code.op(ARETURN).map(|_| onward)
}

/// After a call that comes last, and so needs no state, or after `suspendCoroutineUninterceptedOrReturn`.
fn test_of_result(body: Body, call: u32, filtered: &mut Filtered) -> Option<()> {
    require(body.is(call.checked_sub(1)?, DUP))?;
    let mut code = body.at(call + 1);
    let onward = code.jump(IF_ACMPNE)?;
    if code.maybe(|code| code.ops(&[ARETURN, POP])).is_some() {
        filtered.hide(call - 1..code.at);
        return Some(());
    }
    code.op(ALOAD)?;
    code.maybe(|code| code.op(CHECKCAST));
    code.call(INVOKESTATIC, TELL_DEBUGGER)?;
    require(code.at == onward)?;
    filtered.hide(call + 1..onward);
    Some(())
}
